/* Which samples a profile takes, and how it counts them. */
#pragma once

#include "base/error.h"
#include "input/recording.h"
#include "profile/skid.h"

enum weighting {
	WEIGHT_AUTO, /* by latency where it was recorded, as `perf mem report` does */
	WEIGHT_PERIOD,
};

/* Each list is comma-separated, or null for all. Those of numbers take ranges, such as "0-3,8". */
struct selection {
	const char *events, *dsos, *symbols, *comms, *cgroups;
	const char *pids, *tids, *cpus;
	enum skid_mode skid;
	enum weighting weighting;
	bool ignores_owners;
};

/* Fails if a list of numbers is malformed. */
MUST_USE struct error *selection_check(const struct selection *selection);
/* The parts of the context that the filters look at, of enum context_field. */
unsigned selection_context_fields(const struct selection *selection);

/* `rank` is lower for an event that the list names earlier. */
bool selection_takes_event(const struct selection *selection, const char *name, size_t *rank);
bool selection_takes_binary(const struct selection *selection,
			    const struct binary_identity *binary);
bool selection_takes_symbol(const struct selection *selection, const char *name);
bool selection_takes_context(const struct selection *selection, const struct recording *recording,
			     const struct context *context);
