/* Sums up what an overlap detector finds, by pair of subjects. */
#pragma once

#include "advice/sharing/touches.h"

/* Two subjects, or one twice, that different threads use at the same time. */
struct contest {
	enum sharing_kind kind;
	enum sharing_scope scope;
	uint32_t subjects[2];
	uint64_t overlaps, explained_overlaps;
};

/* One thread's samples at one instruction, while it was in a contest. */
struct stake {
	uint32_t contest, accessor, tid;
	string_id comm;
	uint64_t writes, hitm;
	struct counts *counts;
};

struct contests {
	const struct touches *touches;
	struct overlap_detector detector;
	VECTOR(struct contest) list;
	VECTOR(struct stake) stakes;
	struct map contest_numbers, stake_numbers;
};

/* It must stay where it is while `detector` is fed. */
void contests_init(struct contests *contests, const struct touches *touches);
void contests_deinit(struct contests *contests);

/* Whether the evidence is more than chance, and more than true sharing accounts for. */
bool contest_is_proven(const struct contest *contest);
