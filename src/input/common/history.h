/*
 * When each hit's samples were taken. A hit has a fixed number of slices of time, which merge in
 * pairs whenever the recording outgrows them, so memory does not follow its length.
 */
#pragma once

#include "input/common/samples.h"

/* The slices from the first sample's to the last one's; 0 if no sample has a time. */
size_t history_slice_count(const struct history *history);
/* The time at which that slice starts. */
uint64_t history_slice_start(const struct history *history, size_t slice);
/* The place of that slice in a hit's `history`, which is a ring. */
size_t history_slice_place(const struct history *history, size_t slice);

/* Notes one sample of a hit of the recording. */
void history_add(struct recording *recording, struct hit *hit, uint64_t time, uint64_t period,
		 uint64_t weight);
/* Adds the slices to those of the hit, and takes them over. They may be null. */
void history_merge(struct hit *hit, float *slices);
