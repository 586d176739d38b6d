#include "profile/data_source.h"

#include <linux/perf_event.h>

#define HAS(source, field, flag) (((source)&PERF_MEM_S(field, flag)) != 0)

/* Numbers of mem_lvl_num that older kernel headers lack. */
enum { NUMBER_L2_MISS_BUFFER = 5, NUMBER_MEMORY_SIDE = 6, NUMBER_L0 = 7, NUMBER_UNCACHED = 8 };
enum { NUMBER_CXL = 9, NUMBER_IO = 10, NUMBER_COUNT = 16 };
enum { HOPS_SHIFT = 43, HOPS_MASK = 7, SNOOP_FORWARD = 1, SNOOP_PEER = 2 };

struct named_level {
	const char *name;
	enum memory_level level;
};

static const struct named_level numbered_levels[NUMBER_COUNT] = {
	[PERF_MEM_LVLNUM_L1] = { "L1", LEVEL_L1 },
	[PERF_MEM_LVLNUM_L2] = { "L2", LEVEL_L2 },
	[PERF_MEM_LVLNUM_L3] = { "L3", LEVEL_L3 },
	[PERF_MEM_LVLNUM_L4] = { "L4", LEVEL_OTHER },
	[NUMBER_L2_MISS_BUFFER] = { "L2 MHB", LEVEL_FILL_BUFFER },
	[NUMBER_MEMORY_SIDE] = { "Memory-side Cache", LEVEL_OTHER },
	[NUMBER_L0] = { "L0", LEVEL_L1 },
	[NUMBER_UNCACHED] = { "Uncached", LEVEL_OTHER },
	[NUMBER_CXL] = { "CXL", LEVEL_OTHER },
	[NUMBER_IO] = { "I/O", LEVEL_OTHER },
	[PERF_MEM_LVLNUM_ANY_CACHE] = { "Any cache", LEVEL_OTHER },
	[PERF_MEM_LVLNUM_LFB] = { "LFB/MAB", LEVEL_FILL_BUFFER },
	[PERF_MEM_LVLNUM_RAM] = { "RAM", LEVEL_RAM },
	[PERF_MEM_LVLNUM_PMEM] = { "PMEM", LEVEL_OTHER },
};

/* The older encoding: one bit a place, from PERF_MEM_LVL_L1 upward. */
static const struct named_level flagged_levels[] = {
	{ "L1", LEVEL_L1 },
	{ "LFB/MAB", LEVEL_FILL_BUFFER },
	{ "L2", LEVEL_L2 },
	{ "L3", LEVEL_L3 },
	{ "Local RAM", LEVEL_RAM },
	{ "Remote RAM (1 hop)", LEVEL_REMOTE },
	{ "Remote RAM (2 hops)", LEVEL_REMOTE },
	{ "Remote Cache (1 hop)", LEVEL_REMOTE },
	{ "Remote Cache (2 hops)", LEVEL_REMOTE },
	{ "I/O", LEVEL_OTHER },
	{ "Uncached", LEVEL_OTHER },
};

static const struct named_level *numbered_place(uint64_t source)
{
	const struct named_level *place =
		&numbered_levels[(source >> PERF_MEM_LVLNUM_SHIFT) % NUMBER_COUNT];
	return place->name ? place : NULL;
}

static bool has_place_flag(uint64_t source, size_t number)
{
	return source & (PERF_MEM_S(LVL, L1) << number);
}

static bool is_miss(uint64_t source)
{
	return HAS(source, LVL, MISS) && !HAS(source, LVL, HIT);
}

const char *memory_level_name(enum memory_level level)
{
	static const char *const names[LEVEL_COUNT] = { "N/A", "L1",  "LFB",	"L2",
							"L3",  "RAM", "Remote", "Other" };
	return names[level];
}

enum memory_level data_source_level(uint64_t source)
{
	if (!source)
		return LEVEL_UNKNOWN;
	if (is_miss(source))
		return LEVEL_OTHER;
	const struct named_level *place = numbered_place(source);
	if (place)
		return HAS(source, REMOTE, REMOTE) ? LEVEL_REMOTE : place->level;
	for (size_t i = 0; i < ARRAY_SIZE(flagged_levels); i++)
		if (has_place_flag(source, i))
			return flagged_levels[i].level;
	/* Arm SPE does not say which level of another chip had the data. */
	return HAS(source, REMOTE, REMOTE) ? LEVEL_REMOTE : LEVEL_UNKNOWN;
}

enum access_kind data_source_access(uint64_t source)
{
	return (HAS(source, OP, LOAD) ? ACCESS_READ : 0) |
	       (HAS(source, OP, STORE) ? ACCESS_WRITE : 0);
}

bool data_source_is_hitm(uint64_t source)
{
	return HAS(source, SNOOP, HITM) || (source >> PERF_MEM_SNOOPX_SHIFT & SNOOP_PEER);
}

static void append_alternative(struct text *text, size_t start, bool applies, const char *name)
{
	if (applies) {
		text_append(text, text->length > start ? " or " : "");
		text_append(text, name);
	}
}

static void finish(struct text *text, size_t start, const char *outcome)
{
	text_append(text, text->length > start ? outcome : "N/A");
}

void data_source_describe_operation(uint64_t source, struct text *text)
{
	size_t start = text->length;
	append_alternative(text, start, HAS(source, OP, LOAD), "Load");
	append_alternative(text, start, HAS(source, OP, STORE), "Store");
	append_alternative(text, start, HAS(source, OP, PFETCH), "Prefetch");
	append_alternative(text, start, HAS(source, OP, EXEC), "Exec");
	finish(text, start, "");
}

void data_source_describe_level(uint64_t source, struct text *text)
{
	static const char *const hops[HOPS_MASK + 1] = { NULL, "core, same node ",
							 "node, same socket ",
							 "socket, same board ", "board " };
	size_t start = text->length;
	const struct named_level *place = numbered_place(source);
	if (place) {
		text_append(text, HAS(source, REMOTE, REMOTE) ? "Remote " : "");
		text_append(text, hops[(source >> HOPS_SHIFT) & HOPS_MASK] ?: "");
		text_append(text, place->name);
	} else {
		for (size_t i = 0; i < ARRAY_SIZE(flagged_levels); i++)
			append_alternative(text, start, has_place_flag(source, i),
					   flagged_levels[i].name);
	}
	finish(text, start, is_miss(source) ? " miss" : " hit");
}

void data_source_describe_snoop(uint64_t source, struct text *text)
{
	size_t start = text->length;
	uint64_t extended = source >> PERF_MEM_SNOOPX_SHIFT;
	append_alternative(text, start, HAS(source, SNOOP, NONE), "None");
	append_alternative(text, start, HAS(source, SNOOP, HIT), "Hit");
	append_alternative(text, start, HAS(source, SNOOP, MISS), "Miss");
	append_alternative(text, start, HAS(source, SNOOP, HITM), "HitM");
	append_alternative(text, start, extended & SNOOP_FORWARD, "Fwd");
	append_alternative(text, start, extended & SNOOP_PEER, "Peer");
	finish(text, start, "");
}

void data_source_describe_tlb(uint64_t source, struct text *text)
{
	size_t start = text->length;
	append_alternative(text, start, HAS(source, TLB, L1), "L1");
	append_alternative(text, start, HAS(source, TLB, L2), "L2");
	append_alternative(text, start, HAS(source, TLB, WK), "Walker");
	append_alternative(text, start, HAS(source, TLB, OS), "Fault");
	finish(text, start, HAS(source, TLB, HIT) ? " hit" : HAS(source, TLB, MISS) ? " miss" : "");
}
