/*
 * What each process had mapped, and what it and its threads were called, at every moment of a hwpmc
 * log. A sample can lie any distance after the changes that followed it, so all states are kept.
 */
#pragma once

#include "input/hwpmc/random_base.h"
#include "input/hwpmc/records.h"

#define HWPMC_KERNEL_PID UINT32_MAX

struct hwpmc_state {
	struct hwpmc_moment since;
	struct hwpmc_moment started; /* by fork or exec, which drop the names of the threads */
	struct address_space space;  /* where nothing is mapped, a mapping has no image */
	string_id name;
	bool has_exited;
	struct random_base *base; /* null if the log says where its program was loaded */
};

/* Zeroed but for `images`, it has no processes. */
struct hwpmc_processes {
	struct hwpmc_images *images;
	struct map processes, threads; /* to their states in time order; by pid, and by both ids */
	VECTOR(struct random_base *) bases;
};

void hwpmc_processes_deinit(struct hwpmc_processes *processes);
/* Takes the records in time order. False if this one is damaged. */
bool hwpmc_processes_apply(struct hwpmc_processes *processes, struct hwpmc_record record);
/* The path in a record of type HWPMC_EXEC or HWPMC_MAP_IN; else empty. */
const char *hwpmc_mapped_path(struct hwpmc_record record);

/* An unknown process has an empty state. */
const struct hwpmc_state *hwpmc_process_at(const struct hwpmc_processes *processes, uint32_t pid,
					   struct hwpmc_moment moment);
/* Null if no file lies there. */
const struct mapping *hwpmc_mapping_at(const struct hwpmc_state *state, uint64_t address);
/* The thread's name, else that of its process. */
string_id hwpmc_name_at(const struct hwpmc_processes *processes, uint32_t pid, uint32_t tid,
			struct hwpmc_moment moment);
