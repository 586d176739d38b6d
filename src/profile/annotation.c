#include "profile/annotation.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"

/* Runs with the same ends are joined. `numbers` has the index of each, plus one, by its ends. */
static void add_run(struct annotator *annotator, struct map *numbers, const struct branch_run *run)
{
	struct analysis *analysis = annotator->profile->binaries[run->first.binary].analysis;
	struct timed_run timed = { .count = run->count,
				   .cycles = run->cycles,
				   .min_cycles = run->min_cycles,
				   .max_cycles = run->max_cycles };
	if (!analysis || !analysis_address_of(analysis, run->last, &timed.last))
		return;
	if (run->first.position == RUN_START_UNKNOWN ||
	    !analysis_address_of(analysis, run->first.position, &timed.first))
		timed.first = RUN_START_UNKNOWN;
	run_list *runs = &annotator->runs[run->first.binary];
	const uint64_t ends[] = { run->first.binary, timed.first, timed.last };
	uint64_t key = map_hash(ends, sizeof(ends));
	if (!map_get(numbers, key)) {
		vector_push(runs, timed);
		map_put(numbers, key, runs->count);
		return;
	}
	struct timed_run *sum = &runs->items[map_get(numbers, key) - 1];
	sum->count += timed.count;
	sum->cycles += timed.cycles;
	sum->min_cycles = MIN(sum->min_cycles, timed.min_cycles);
	sum->max_cycles = MAX(sum->max_cycles, timed.max_cycles);
}

static int compare_owned_sites(const void *left, const void *right, void *context)
{
	const struct owned_site *a = left, *b = right;
	const struct profile *profile = context;
	return COMPARE(a->call, b->call) ?: counts_compare(a->site->counts, b->site->counts, profile->events.count, 0) ?: site_compare_places(a->site, b->site);
}

static void release_owned_sites(struct annotator *annotator)
{
	vector_for_each(list, &annotator->owned)
		vector_deinit(list);
	vector_deinit(&annotator->owned);
}

void annotator_follow(struct annotator *annotator, const struct profile *profile)
{
	release_owned_sites(annotator);
	annotator->profile = profile;
	for (size_t i = 0; i < profile->recording->binaries.count; i++)
		vector_push(&annotator->owned, (owned_site_list){ 0 });
	vector_for_each(site, &profile->sites)
		for (uint32_t i = 0; i < (*site)->call_count; i++) {
			const struct site_call *call = &(*site)->calls[i];
			if (site_call_is_first_in_function(*site, i))
				vector_push(
					&annotator->owned.items[call->binary - profile->binaries],
					(struct owned_site){ call->address, *site, i });
		}
	vector_for_each(list, &annotator->owned)
		vector_sort_with(list, compare_owned_sites, (void *)profile);
}

void annotator_init(struct annotator *annotator, const struct profile *profile,
		    const struct source_options *options)
{
	const struct recording *recording = profile->recording;
	*annotator = (struct annotator){ .sources.options = *options };
	annotator_follow(annotator, profile);
	if (!recording->branch_runs.count)
		return;
	annotator->runs = ALLOCATE(run_list, recording->binaries.count);
	CLEANUP(map_deinit) struct map numbers = { 0 };
	vector_for_each(run, &recording->branch_runs)
		if (profile_takes(profile, run->event, &run->context))
			add_run(annotator, &numbers, run);
	for (size_t i = 0; i < recording->binaries.count; i++)
		vector_sort_by_key(&annotator->runs[i]);
}

void annotator_deinit(struct annotator *annotator)
{
	release_owned_sites(annotator);
	for (size_t i = 0; annotator->runs && i < annotator->profile->recording->binaries.count;
	     i++)
		vector_deinit(&annotator->runs[i]);
	free(annotator->runs);
	source_files_deinit(&annotator->sources);
}

/* In a list whose items start with an address, and are sorted by it. */
#define COUNT_BEFORE(list, address)                                                           \
	((address) ? sorted_count_up_to((list)->items, (list)->count, sizeof(*(list)->items), \
					(address)-1)                                          \
		   : 0)

static struct instruction_cycles *cycles_of(const struct annotation *annotation)
{
	const struct annotator *annotator = annotation->annotator;
	if (!annotator->runs)
		return NULL;
	const run_list *runs = &annotator->runs[annotation->binary - annotator->profile->binaries];
	const struct function_facts *function = annotation->function;
	size_t first = COUNT_BEFORE(runs, function->start);
	size_t end = COUNT_BEFORE(runs, function->start + function->size);
	enum binary_kind kind = annotation->binary->identity->kind;
	bool is_patched = kind == BINARY_KERNEL || kind == BINARY_MODULE;
	return first < end ? block_cycles_of(function, runs->items + first, end - first, is_patched)
			   : NULL;
}

static void sum_range(const struct annotation *annotation, uint64_t start, uint64_t size,
		      struct counts *sums)
{
	const struct profile *profile = annotation->annotator->profile;
	size_t count;
	struct profile_site *const *sites =
		sites_in_range(profile, annotation->binary, start, start + size, &count);
	memset(sums, 0, profile->events.count * sizeof(*sums));
	for (size_t i = 0; i < count; i++)
		counts_add(sums, sites[i]->counts, profile->events.count);
}

static const owned_site_list *owned_sites_of(const struct annotation *annotation)
{
	const struct annotator *annotator = annotation->annotator;
	return &annotator->owned.items[annotation->binary - annotator->profile->binaries];
}

static struct counts *sum_owned(const struct annotation *annotation)
{
	size_t events = annotation->annotator->profile->events.count;
	struct counts *sums = ALLOCATE(struct counts, events);
	const owned_site_list *owned = owned_sites_of(annotation);
	uint64_t start = annotation->function->start, end = start + annotation->function->size;
	for (size_t i = COUNT_BEFORE(owned, start); i < owned->count && owned->items[i].call < end;
	     i++)
		counts_add(sums, owned->items[i].site->counts, events);
	return sums;
}

struct error *annotation_init(struct annotation *annotation, struct annotator *annotator,
			      const struct profile_binary *binary, uint64_t address)
{
	struct analysis *analysis = binary->analysis;
	const struct function_facts *function = NULL;
	if (analysis) {
		TRY(analysis_require(analysis, &address, 1));
		function = analysis_function_at(analysis, address);
	}
	if (!function || !function->instruction_count)
		return error_create("no function of %s is known at 0x%" PRIx64,
				    binary->identity->name, address);
	TRY(analysis_require_symbols(analysis));
	TRY(analysis_require_lines(analysis, &address, 1));
	*annotation = (struct annotation){
		.annotator = annotator,
		.binary = binary,
		.table = analysis_types(analysis),
		.function = function,
		.lines = analysis_lines_at(analysis, address),
		.code = analysis_code_of(analysis, function),
		.counts = ALLOCATE(struct counts, annotator->profile->events.count),
	};
	annotation->owned_counts = sum_owned(annotation);
	annotation->cycles = cycles_of(annotation);
	sum_range(annotation, function->start, function->size, annotation->counts);
	return NULL;
}

void annotation_deinit(struct annotation *annotation)
{
	free(annotation->counts);
	free(annotation->owned_counts);
	free(annotation->cycles);
}

struct profile_site *const *annotation_sites(const struct annotation *annotation,
					     const struct instruction_facts *instruction,
					     size_t *count)
{
	uint64_t address = annotation_address(annotation, instruction);
	return sites_in_range(annotation->annotator->profile, annotation->binary, address,
			      address + instruction->length, count);
}

void annotation_count(const struct annotation *annotation,
		      const struct instruction_facts *instruction, struct counts *counts)
{
	sum_range(annotation, annotation_address(annotation, instruction), instruction->length,
		  counts);
}

bool annotation_is_hit(const struct annotation *annotation,
		       const struct instruction_facts *instruction)
{
	size_t count;
	annotation_sites(annotation, instruction, &count);
	const owned_site_list *owned = owned_sites_of(annotation);
	uint64_t address = annotation_address(annotation, instruction);
	size_t first = COUNT_BEFORE(owned, address);
	return count || (first < owned->count && owned->items[first].call == address);
}

struct heat_order {
	size_t event_count, event;
};

static int compare_owned_accesses(const void *left, const void *right, void *context)
{
	const struct owned_access *a = left, *b = right;
	const struct heat_order *order = context;
	return counts_compare(a->counts, b->counts, order->event_count, order->event)
		       ?: site_compare_places(a->site, b->site);
}

void annotation_list_owned(const struct annotation *annotation,
			   const struct instruction_facts *instruction, size_t event,
			   struct arena *arena, owned_access_list *accesses)
{
	size_t events = annotation->annotator->profile->events.count;
	const owned_site_list *owned = owned_sites_of(annotation);
	uint64_t call = annotation_address(annotation, instruction);
	CLEANUP(map_deinit) struct map sums = { 0 };
	for (size_t i = COUNT_BEFORE(owned, call); i < owned->count && owned->items[i].call == call;
	     i++) {
		const struct profile_site *site = owned->items[i].site;
		uint64_t key = map_mix(map_mix((uintptr_t)site->node, site->reason),
				       (uintptr_t)site->function);
		if (!map_get(&sums, key)) {
			vector_push(accesses, (struct owned_access){
						      site, owned->items[i].number,
						      ARENA_NEW(arena, struct counts, events) });
			map_put_pointer(&sums, key, vector_last(accesses)->counts);
		}
		counts_add(map_get_pointer(&sums, key), site->counts, events);
	}
	struct heat_order order = { events, event };
	vector_sort_with(accesses, compare_owned_accesses, &order);
}

const struct source_place *annotation_place(const struct annotation *annotation,
					    const struct instruction_facts *instruction,
					    bool shows_library)
{
	const struct source_place *place =
		annotation->lines ? source_place_at(annotation->lines, instruction->offset) : NULL;
	if (place && !shows_library)
		place = source_place_own(annotation->table, annotation->lines, place);
	return place && place->file && place->line ? place : NULL;
}

void annotation_disassemble(const struct annotation *annotation,
			    const struct instruction_facts *instruction, enum syntax syntax,
			    struct text *text)
{
	uint64_t size = annotation->function->size;
	if (!annotation->code || instruction->offset >= size) {
		text_append(text, "(not in the file)");
		return;
	}
	/* What follows an instruction of unknown length is listed byte by byte. */
	const struct access *access = function_facts_access(annotation->function, instruction);
	if (access && access->cause == CAUSE_UNDECODED && instruction->length == 1) {
		text_append_format(text, ".byte 0x%02x", annotation->code[instruction->offset]);
		return;
	}
	analysis_arch(annotation->binary->analysis)
		->format(annotation->code + instruction->offset, size - instruction->offset,
			 annotation_address(annotation, instruction), syntax, text);
}
