#include "input/perf/spe_sources.h"

#include <linux/perf_event.h>

#include "base/memory.h"

#define LEVEL(flag, number) (PERF_MEM_S(LVL, flag) | PERF_MEM_S(LVLNUM, number))
#define HIT PERF_MEM_S(LVL, HIT)
#define MISS PERF_MEM_S(LVL, MISS)
#define REMOTE PERF_MEM_S(REMOTE, REMOTE)
#define NOT_SNOOPED PERF_MEM_S(SNOOP, NONE)
/* Older kernel headers lack PERF_MEM_SNOOPX_PEER. */
#define FROM_PEER (UINT64_C(2) << PERF_MEM_SNOOPX_SHIFT)

#define OWN_L1 (LEVEL(L1, L1) | HIT | NOT_SNOOPED)
#define OWN_L2 (LEVEL(L2, L2) | HIT | NOT_SNOOPED)
#define PEER_CORE (LEVEL(L2, L2) | HIT | FROM_PEER)
#define CLUSTER (LEVEL(L3, L3) | HIT | FROM_PEER)
#define SYSTEM_CACHE (LEVEL(L3, L3) | HIT | PERF_MEM_S(SNOOP, HIT))
#define OTHER_CHIP (LEVEL(NA, NA) | REMOTE | FROM_PEER)
#define DRAM (LEVEL(LOC_RAM, RAM) | HIT | NOT_SNOOPED)

enum { SOURCE_COUNT = 16 };

static const uint64_t NEOVERSE_SOURCES[SOURCE_COUNT] = {
	[0] = OWN_L1,	     [8] = OWN_L2,   [9] = PEER_CORE,	[10] = CLUSTER,
	[11] = SYSTEM_CACHE, [12] = CLUSTER, [13] = OTHER_CHIP, [14] = DRAM,
};
static const uint64_t AMPERE_ONE_SOURCES[SOURCE_COUNT] = {
	[0] = PEER_CORE, [3] = SYSTEM_CACHE, [5] = OTHER_CHIP,
	[7] = DRAM,	 [8] = OWN_L1,	     [9] = OWN_L2,
};

/* Null for a core whose encoding is not known. */
static const uint64_t *sources_of(uint64_t midr)
{
	const uint32_t implementer_and_part = 0xff00fff0;
	switch (midr & implementer_and_part) {
	case 0x4100d0c0: /* Neoverse N1 */
	case 0x4100d490: /* Neoverse N2 */
	case 0x4100d400: /* Neoverse V1 */
	case 0x4100d4f0: /* Neoverse V2 */
	case 0x4100d840: /* Neoverse V3 */
	case 0x4100d4b0: /* Cortex-A78C */
	case 0x4100d4d0: /* Cortex-A715 */
	case 0x4100d810: /* Cortex-A720 */
	case 0x4100d890: /* Cortex-A720AE */
	case 0x4100d870: /* Cortex-A725 */
	case 0x4100d440: /* Cortex-X1 */
	case 0x4100d4c0: /* Cortex-X1C */
	case 0x4100d4e0: /* Cortex-X3 */
	case 0x4100d820: /* Cortex-X4 */
	case 0x4100d850: /* Cortex-X925 */
	case 0x4e000100: /* NVIDIA Olympus */
		return NEOVERSE_SOURCES;
	case 0xc000ac40:
		return AMPERE_ONE_SOURCES;
	default:
		return NULL;
	}
}

/* 0 if the source packet says nothing. These cores do not know where a store went. */
static uint64_t place_by_source(const struct spe_record *record, uint64_t midr)
{
	const uint64_t *sources = sources_of(midr);
	if (sources && record->operation == SPE_STORE)
		return LEVEL(NA, NA) | PERF_MEM_S(SNOOP, NA);
	bool is_known = sources && record->fields & SPE_HAS_SOURCE && record->source < SOURCE_COUNT;
	return is_known ? sources[record->source] : 0;
}

/* A load has the nearest cache that it hit; else, like a store, the farthest that it reached. */
static uint64_t place_by_events(const struct spe_record *record)
{
	static const struct cache {
		uint64_t access, miss, level;
	} caches[] = {
		{ SPE_L1_ACCESS, SPE_L1_MISS, LEVEL(L1, L1) },
		{ SPE_RECENTLY_FETCHED, 0, LEVEL(LFB, LFB) },
		{ SPE_L2_ACCESS, SPE_L2_MISS, LEVEL(L2, L2) },
		{ SPE_LAST_LEVEL_ACCESS, SPE_LAST_LEVEL_MISS, LEVEL(L3, L3) },
	};
	uint64_t place = LEVEL(NA, NA);
	for (const struct cache *cache = caches; cache < caches + ARRAY_SIZE(caches); cache++) {
		if (record->events & cache->miss)
			place = cache->level | MISS;
		else if (record->events & cache->access && record->operation == SPE_LOAD)
			return cache->level | HIT;
		else if (record->events & cache->access && cache->miss)
			place = cache->level | HIT;
	}
	return place;
}

static uint64_t snoop_by_events(uint64_t events, struct spe_core core)
{
	if (events & SPE_SNOOPED)
		return events & SPE_MODIFIED ? PERF_MEM_S(SNOOP, HITM) : PERF_MEM_S(SNOOP, HIT);
	return core.events & SPE_SNOOPED ? NOT_SNOOPED : PERF_MEM_S(SNOOP, NA);
}

uint64_t spe_data_source(const struct spe_record *record, struct spe_core core)
{
	if (record->operation == SPE_NOT_MEMORY)
		return 0;
	uint64_t source = place_by_source(record, core.midr) ?: place_by_events(record);
	source |= record->operation == SPE_LOAD ? PERF_MEM_S(OP, LOAD) : PERF_MEM_S(OP, STORE);
	if (!(source & (PERF_MEM_S(SNOOP, NA) | NOT_SNOOPED | PERF_MEM_S(SNOOP, HIT))))
		source |= snoop_by_events(record->events, core);
	if (record->events & SPE_REMOTE)
		source |= REMOTE;
	if (record->events & SPE_TLB_MISS)
		source |= PERF_MEM_S(TLB, WK) | PERF_MEM_S(TLB, MISS);
	else if (record->events & SPE_TLB_ACCESS)
		source |= PERF_MEM_S(TLB, WK) | PERF_MEM_S(TLB, HIT);
	return source;
}
