#include "profile/call_paths.h"

#include <string.h>

#include "base/memory.h"

/* A dispatcher can have hundreds of tail calls, too many to analyse for one frame. */
enum { MAX_FOLLOWED_CALLS = 256 };

struct entries {
	uint64_t addresses[MAX_ENTRIES];
	size_t count;
};

struct path_search {
	struct call_finder *finder;
	const struct profile_binary *binary; /* the callee's */
	const struct function_facts *callee;
	bool may_skip_frame;
	unsigned followed;
	struct call_path path;
	call_path_list *paths;
};

void call_finder_init(struct call_finder *finder, struct profile *profile)
{
	*finder = (struct call_finder){
		.profile = profile,
		.wanted = ALLOCATE(address_list, profile->recording->binaries.count),
	};
}

void call_finder_deinit(struct call_finder *finder)
{
	for (size_t i = 0; i < finder->profile->recording->binaries.count; i++)
		vector_deinit(&finder->wanted[i]);
	free(finder->wanted);
	map_deinit(&finder->analysed);
	map_deinit(&finder->imports);
	arena_deinit(&finder->arena);
}

struct error *call_finder_catch_up(struct call_finder *finder)
{
	for (size_t i = 0; i < finder->profile->recording->binaries.count; i++) {
		address_list *wanted = &finder->wanted[i];
		if (!wanted->count)
			continue;
		TRY(analysis_require(finder->profile->binaries[i].analysis, wanted->items,
				     wanted->count));
		vector_for_each(address, wanted)
			map_put(&finder->analysed, map_mix(*address, i), true);
		wanted->count = 0;
	}
	return NULL;
}

static const struct function_facts *
function_at(struct call_finder *finder, const struct profile_binary *binary, uint64_t address)
{
	const struct function_facts *function = analysis_code_at(binary->analysis, address);
	size_t number = (size_t)(binary - finder->profile->binaries);
	if (!function && !map_get(&finder->analysed, map_mix(address, number))) {
		vector_push(&finder->wanted[number], address);
		finder->is_waiting = true;
	}
	return function;
}

bool call_finder_step(struct call_finder *finder, const struct caller *frame,
		      struct call_step *step)
{
	struct profile *profile = finder->profile;
	struct profile_binary *binary = &profile->binaries[frame->call.binary];
	if (!binary->analysis) {
		analyses_open(profile->analyses, &binary->identity, 1, &profile->options.analysis);
		binary->analysis = analyses_find(profile->analyses, binary->identity)->analysis;
	}
	binary->has_callers = true;
	uint64_t address;
	if (!analysis_address_of(binary->analysis, frame->call.position, &address))
		return false;
	*step = (struct call_step){ .binary = binary,
				    .function = function_at(finder, binary, address) };
	step->call = step->function ? function_facts_call_at(step->function, address) : NULL;
	return step->call && !step->call->is_tail;
}

static const struct entries *entries_of(struct call_finder *finder,
					const struct profile_binary *binary, const char *name)
{
	uint64_t key = map_mix(map_hash_string(name), (uintptr_t)binary);
	struct entries *entries = map_get_pointer(&finder->imports, key);
	if (!entries) {
		entries = ARENA_NEW(&finder->arena, struct entries, 1);
		entries->count = analysis_entries_of(binary->analysis, name, entries->addresses);
		map_put_pointer(&finder->imports, key, entries);
	}
	return entries;
}

static bool makes_call(const struct function_facts *function, bool only_to_itself)
{
	for (uint32_t i = 0; i < function->call_count; i++)
		if (!function->calls[i].is_tail &&
		    (!only_to_itself || function->calls[i].target == function->entry))
			return true;
	return false;
}

/*
 * Whether it is a Go function whose frame the chain may lack: the runtime leaves out wrappers, such
 * as that of a `defer`, and frame pointers a leaf's caller. Any of its calls may then lead to the
 * callee, so each must have a known target.
 */
static bool may_be_omitted(const struct path_search *search, const struct function_facts *function)
{
	if (function->language != LANGUAGE_GO || !search->callee || search->path.count > 1)
		return false;
	for (uint32_t i = 0; i < function->call_count; i++)
		if (!function->calls[i].target)
			return false;
	return true;
}

static void follow_alternatives(struct path_search *search, struct call_step step);

static void arrive(struct path_search *search, const struct profile_binary *binary,
		   uint64_t address)
{
	const struct function_facts *function = function_at(search->finder, binary, address);
	struct call_step *last = &search->path.steps[search->path.count - 1];
	if (!function)
		return;
	last->lost_arguments = 0;
	if (address != function->entry) {
		/* Assembly routines jump into each other's middle. */
		const struct instruction_facts *target =
			function_facts_instruction_at(function, address);
		if (!target || !target->intact_arguments || function == last->function)
			return;
		last->lost_arguments = (uint8_t)~target->intact_arguments;
	}
	bool is_callee = search->callee && binary == search->binary &&
			 function->entry == search->callee->entry;
	bool is_omitted = !is_callee && may_be_omitted(search, function);
	/* If the function makes calls, the frame of one of those may be what the chain lacks. */
	if (search->may_skip_frame && !is_omitted && makes_call(function, is_callee))
		return;
	if (is_callee)
		vector_push(search->paths, search->path);
	/* The callee's own tail calls count too: they may come back to it with other arguments. */
	for (uint32_t i = 0; i < function->call_count; i++) {
		const struct call_facts *call = &function->calls[i];
		if ((call->is_tail || is_omitted) && (!i || call[-1].offset != call->offset))
			follow_alternatives(search,
					    (struct call_step){ binary, function, call, 0 });
	}
}

static void follow(struct path_search *search, struct call_step step)
{
	struct call_path *path = &search->path;
	if (path->count == ARRAY_SIZE(path->steps) || ++search->followed > MAX_FOLLOWED_CALLS)
		return;
	path->steps[path->count++] = step;
	const struct call_facts *call = step.call;
	if (call->target)
		arrive(search, step.binary, call->target);
	if (call->import && search->callee && step.binary != search->binary) {
		const char *name =
			type_table_text(analysis_types(step.binary->analysis), call->import);
		const struct entries *entries = entries_of(search->finder, search->binary, name);
		for (size_t i = 0; i < entries->count; i++)
			arrive(search, search->binary, entries->addresses[i]);
	}
	if (!call->target && !call->import && !search->callee)
		vector_push(search->paths, *path);
	path->count--;
}

/* A process uses one of an IFUNC's choices throughout, so the callee rules out the others. */
static void follow_alternatives(struct path_search *search, struct call_step step)
{
	const struct call_facts *first = step.call, *end = first;
	for (;
	     end < step.function->calls + step.function->call_count && end->offset == first->offset;
	     end++)
		if (search->callee && step.binary == search->binary &&
		    end->target == search->callee->entry) {
			step.call = end;
			follow(search, step);
			return;
		}
	for (; step.call < end; step.call++)
		follow(search, step);
}

void call_finder_paths(struct call_finder *finder, const struct call_step *step,
		       bool may_skip_frame, const struct profile_binary *binary,
		       const struct function_facts *callee, call_path_list *paths)
{
	size_t known = paths->count;
	struct path_search search = { finder, binary, callee, may_skip_frame, .paths = paths };
	follow_alternatives(&search, *step);
	if (search.followed > MAX_FOLLOWED_CALLS)
		paths->count = known; /* a way that was not seen might disagree */
}
