/* A proposal as C or C++ source, in the dialect of GCC and clang. */
#pragma once

#include "advice/layout/proposal.h"
#include "base/text.h"

/* Appends printable lines. The proposal must be a change. */
void definition_append(struct text *text, const struct proposal *proposal, uint32_t line_size);
