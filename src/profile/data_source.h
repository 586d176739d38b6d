/* What a memory sample's perf_mem_data_src says, in the words of `perf mem report`. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "model/facts.h"

/* Where the data was found. */
enum memory_level {
	LEVEL_UNKNOWN,
	LEVEL_L1,
	LEVEL_FILL_BUFFER,
	LEVEL_L2,
	LEVEL_L3,
	LEVEL_RAM,
	LEVEL_REMOTE,
	LEVEL_OTHER, /* any other place, or a miss that does not say where the data came from */
	LEVEL_COUNT,
};

const char *memory_level_name(enum memory_level level);

enum memory_level data_source_level(uint64_t source);
/* ACCESS_NONE if the sample does not say. */
enum access_kind data_source_access(uint64_t source);
/* The line was modified in another processor's cache, or came from one, which is all Arm tells. */
bool data_source_is_hitm(uint64_t source);

void data_source_describe_operation(uint64_t source, struct text *text);
void data_source_describe_level(uint64_t source, struct text *text);
void data_source_describe_snoop(uint64_t source, struct text *text);
void data_source_describe_tlb(uint64_t source, struct text *text);
