/* What a perf.data file says about itself: in its header, or in records if it is a pipe. */
#pragma once

#include "input/perf/events.h"
#include "input/perf/mapped_files.h"

/* Zeroed but for the two tables that it fills, it is empty. */
struct perf_header {
	struct perf_events *events;
	struct mapped_files *files;
	bool is_swapped, is_pipe;
	bool is_cut;	   /* perf did not finish the file, or its end is gone */
	bool is_directory; /* further records are in the files beside this one */
	bool has_spe_trace;
	enum machine machine;
	uint64_t midr; /* the model of an arm64 processor; 0 if unknown */
	char *kernel_release;
	uint32_t cache_line_size; /* 0 if unknown */
};

void perf_header_deinit(struct perf_header *header);

/* Takes the contents of an optional section. One that is damaged is ignored. */
void perf_header_take_feature(struct perf_header *header, uint64_t feature, struct cursor contents);
void perf_header_take_build_id(struct perf_header *header, struct record record);
