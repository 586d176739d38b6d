/* Where an SPE record's data came from, as a perf_mem_data_src with the values that perf gives. */
#pragma once

#include "input/perf/spe_packets.h"

struct spe_core {
	uint64_t midr;	 /* its model, which decides what a source packet means; 0 if unknown */
	uint64_t events; /* those that it is known to report */
};

/* 0 for an operation that is no load or store. */
uint64_t spe_data_source(const struct spe_record *record, struct spe_core core);
