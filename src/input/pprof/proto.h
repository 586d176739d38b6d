/* pprof's profile.proto, as Go's runtime, `go tool pprof -proto` and continuous profilers write. */
#pragma once

#include "input/common/cursor.h"
#include "input/pprof/stacks.h"

/* It needs only the first bytes. */
bool proto_is_present(struct cursor bytes);
MUST_USE struct error *proto_read(struct pprof_stacks *stacks, struct cursor bytes);
/* `kind` is what the profile measures in the place of CPU time. */
MUST_USE struct error *proto_refuse_kind(const char *name, const char *kind);
