/* A proposal as edits of Go's sources. Go's own parser does the work, in go_patch.go. */
#pragma once

#include "advice/layout/proposal.h"
#include "patch/program.h"

/* Warns of each use that is left to the user. Fails if the program needs the present order. */
MUST_USE struct error *go_patch(const struct program *program, const struct proposal *proposal,
				struct edits *edits);

/* The text of go_patch.go, which the build embeds. */
extern const char go_patch_source[];
