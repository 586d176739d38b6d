/* The pieces that every command's JSON is made of. Each returns a new reference. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "profile/profile.h"

enum { JSON_FORMAT_VERSION = 1 };
/* The flag for printing percentages, in which more digits would say nothing. */
enum { JSON_PRECISION = JSON_REAL_PRECISION(6) };

/* Takes any bytes: what is not printable UTF-8 is written as in text, as `\xNN`. */
json_t *json_text(const char *text);
/* JSON readers take no integer over 2^63 - 1, so a larger one is given as that. */
json_t *json_count(uint64_t count);
json_t *json_address(uint64_t address);

/* An object with `version` and the profile's `events`. */
json_t *json_report_of(const struct profile *profile);
/* One field of the counts, for each event: JSON_COUNTS(profile, counts, reads). Null is zeros. */
#define JSON_COUNTS(profile, array, field) \
	json_counts_at(profile, array, offsetof(struct counts, field))
json_t *json_counts_at(const struct profile *profile, const struct counts *counts, size_t offset);
/* Sets `samples` and `period`, and `weight` if any event has latencies. */
void json_set_counts(json_t *object, const struct profile *profile, const struct counts *counts);
/* Sets `guessed` and `guessed_samples`, if the type of any sample rests on a guess. */
void json_set_guessed(json_t *object, const struct profile *profile, const struct counts *counts);
/* Sets `calls`, if the site has an owner: the way from that one's function to the access. */
void json_set_calls(json_t *object, const struct profile_site *site);

/* Prints the value on one line, and releases it. */
void json_print(json_t *value, FILE *stream);
