/* Joins profiles of this very program, from lists of addresses in its functions. */
#include "profile/join.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "tests/unit/unit.h"

static const char PROGRAM[] = "/proc/self/exe";
static const char *const FUNCTIONS[] = { "profile_count_hit", "profile_destroy", "totals_compute" };
enum { BYTES_HIT = 96 }; /* from each function's start */

static void check_success(struct error *error)
{
	ck_assert_msg(!error, "%s", error ? error->message : "");
}

/* A recording with hits in the first `count` functions. */
static struct recording read_hits(size_t count)
{
	struct analysis *symbols;
	check_success(analysis_create_for_path(
		PROGRAM, &(struct analysis_options){ .no_cache = true }, &symbols));
	FILE *list = tmpfile();
	ck_assert_ptr_nonnull(list);
	for (size_t i = 0; i < count; i++) {
		uint64_t start;
		ck_assert(analysis_find_function(symbols, FUNCTIONS[i], &start));
		for (uint64_t offset = 0; offset < BYTES_HIT; offset++)
			fprintf(list, "%" PRIx64 " %" PRIu64 "\n", start + offset, offset + 1);
	}
	fflush(list);
	analysis_destroy(symbols);

	AUTO_FREE char *path = memory_format("/proc/self/fd/%d", fileno(list));
	struct recording recording;
	check_success(recording_read(&recording,
				     &(struct recording_options){ .paths = (const char *[]){ path },
								  .path_count = 1,
								  .list_binary = PROGRAM }));
	fclose(list);
	return recording;
}

static bool note_work(void *context, const char *binary, size_t done, size_t total)
{
	(void)binary, (void)done;
	*(size_t *)context = total;
	return true;
}

struct session {
	struct analyses analyses;
	size_t analysed; /* functions, in the last join */
};

/* Joins the hits of `count` functions, and gives the types and the sites as text. */
static char *join(struct session *session, size_t count)
{
	const struct profile_options options = {
		.recording = { .paths = (const char *[]){ "the list" }, .path_count = 1 },
		.analysis = { .threads = 1,
			      .no_cache = true,
			      .progress = note_work,
			      .progress_context = &session->analysed },
	};
	CLEANUP(recording_deinit) struct recording recording = read_hits(count);
	AUTO_PROFILE *profile = NULL;
	session->analysed = 0;
	check_success(profile_join(&options, &recording, &session->analyses, &profile));
	ck_assert_uint_eq(profile->total->samples, count * BYTES_HIT * (BYTES_HIT + 1) / 2);

	struct text text = { 0 };
	vector_for_each(type, &profile->types)
		text_append_format(&text, "%s %" PRIu64 "\n", (*type)->label,
				   (*type)->counts->samples);
	vector_for_each(site, &profile->sites)
		text_append_format(&text, "%s %" PRIx64 " %s %" PRIu64 "\n",
				   site_function_name(*site), (*site)->address,
				   (*site)->member ?: reason_name((*site)->reason),
				   (*site)->counts->samples);
	return text.bytes;
}

START_TEST(joined_again_equals_joined_once)
{
	struct session once = { 0 }, again = { 0 };
	AUTO_FREE char *expected = join(&once, 3);
	ck_assert_uint_eq(once.analysed, 3);

	AUTO_FREE char *early = join(&again, 1);
	ck_assert_uint_eq(again.analysed, 1);
	ck_assert(strcmp(early, expected) != 0);

	AUTO_FREE char *grown = join(&again, 3);
	ck_assert_uint_eq(again.analysed, 2);
	ck_assert(strcmp(grown, expected) == 0);

	AUTO_FREE char *repeated = join(&again, 3);
	ck_assert_uint_eq(again.analysed, 0);
	ck_assert(strcmp(repeated, expected) == 0);
	ck_assert_uint_eq(again.analyses.all.count, 1);

	analyses_deinit(&once.analyses);
	analyses_deinit(&again.analyses);
}

UNIT_SUITE("join", joined_again_equals_joined_once)
