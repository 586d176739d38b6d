#include "input/perf/event_names.h"

#include <inttypes.h>

#include "base/text.h"
#include "input/perf/format.h"

static const char *const HARDWARE[] = {
	"cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branches",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};
static const char *const SOFTWARE[] = {
	"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
	"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
	"emulation-faults", "dummy",	    "bpf-output",   "cgroup-switches",
};
static const char *const CACHES[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
				      "iTLB",	   "branch",	"node" };
static const char *const CACHE_OPERATIONS[][2] = {
	{ "loads", "load-misses" },
	{ "stores", "store-misses" },
	{ "prefetches", "prefetch-misses" },
};

static void append_base_name(struct text *name, uint32_t type, uint64_t config)
{
	uint32_t id = (uint32_t)config; /* the upper half chooses a hybrid CPU's PMU */
	uint32_t cache = id & 0xff, operation = id >> 8 & 0xff, result = id >> 16;
	if (type == PERF_TYPE_HARDWARE && id < ARRAY_SIZE(HARDWARE))
		text_append(name, HARDWARE[id]);
	else if (type == PERF_TYPE_SOFTWARE && id < ARRAY_SIZE(SOFTWARE))
		text_append(name, SOFTWARE[id]);
	else if (type == PERF_TYPE_HW_CACHE && cache < ARRAY_SIZE(CACHES) &&
		 operation < ARRAY_SIZE(CACHE_OPERATIONS) && result < 2)
		text_append_format(name, "%s-%s", CACHES[cache],
				   CACHE_OPERATIONS[operation][result]);
	else if (type == PERF_TYPE_RAW)
		text_append_format(name, "r%" PRIx64, config);
	else
		text_append_format(name, "%" PRIu32 ":0x%" PRIx64, type, config);
}

char *perf_event_default_name(uint32_t type, uint64_t config, uint64_t flags)
{
	struct text name = { 0 };
	append_base_name(&name, type, config);
	const char *level = flags & FLAG_EXCLUDE_KERNEL ? "u"
			    : flags & FLAG_EXCLUDE_USER ? "k"
							: "";
	int precise = (int)(flags >> FLAG_PRECISE_SHIFT & 3);
	if (*level || precise)
		text_append_format(&name, ":%s%.*s", level, precise, "ppp");
	return name.bytes;
}
