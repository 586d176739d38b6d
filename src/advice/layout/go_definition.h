/* A proposal as a Go declaration that can replace the present one. */
#pragma once

#include "advice/layout/proposal.h"
#include "base/text.h"

void go_definition_append(struct text *text, const struct proposal *proposal, uint32_t line_size);
