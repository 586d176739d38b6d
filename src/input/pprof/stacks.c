#include "input/pprof/stacks.h"

#include "base/memory.h"
#include "input/common/lines.h"

static const char DELETED_SUFFIX[] = " (deleted)";

void pprof_stacks_deinit(struct pprof_stacks *stacks)
{
	vector_for_each(mapping, &stacks->mappings)
		vector_deinit(&mapping->landmarks);
	vector_deinit(&stacks->mappings);
	arena_deinit(&stacks->arena);
}

/* pprof makes up a mapping with no name for the addresses that are in none. */
static bool is_mapped(struct pprof_frame frame)
{
	const struct pprof_mapping *mapping = frame.mapping;
	return mapping && (*mapping->path || *mapping->build_id) &&
	       mapping->start <= frame.address && frame.address < mapping->limit;
}

/* Merging moves a mapping and its addresses alike, so this outlasts it. */
static uint64_t file_offset_of(struct pprof_frame frame)
{
	return frame.address - frame.mapping->start + frame.mapping->offset;
}

void pprof_stacks_note_line(struct pprof_stacks *stacks, struct pprof_frame frame,
			    const char *function, uint64_t line)
{
	if (is_mapped(frame))
		vector_push(&frame.mapping->landmarks,
			    (struct landmark){ file_offset_of(frame), line,
					       tally_string(stacks->tally, function) });
}

static struct binary_identity identify_unmapped(const struct pprof_stacks *stacks)
{
	bool is_program =
		stacks->program && (!stacks->mappings.count || !*stacks->mappings.items[0].path);
	return (struct binary_identity){ .path = is_program ? stacks->program : "[unknown]",
					 .kind = is_program ? BINARY_USER : BINARY_ANONYMOUS,
					 .position_kind = POSITION_ADDRESS };
}

static struct binary_identity identify(struct pprof_stacks *stacks, struct pprof_mapping *mapping)
{
	vector_sort_by_key(&mapping->landmarks);
	/* Some profilers give Go's own build id, which is not hexadecimal and finds no file. */
	const char *rest = mapping->build_id;
	struct build_id id = parse_build_id(&rest);
	struct binary_identity identity = {
		.path = *mapping->path ? mapping->path : mapping->build_id,
		.position_kind = POSITION_FILE_OFFSET,
		.build_id = *rest ? (struct build_id){ 0 } : id,
		.landmarks =
			ARENA_COPY_VECTOR(&stacks->tally->recording->arena, &mapping->landmarks),
		.landmark_count = mapping->landmarks.count,
	};
	if (stacks->program && strcmp(mapping->path, stacks->mappings.items[0].path) == 0) {
		identity.path = stacks->program;
		return identity;
	}
	identity.inode = mapping->inode;
	identity.recorded_at = stacks->recorded_at;
	const char *path = identity.path;
	/* A file now at the path of a deleted one is of use only if it can be checked. */
	if (text_ends_with(path, DELETED_SUFFIX) && (identity.inode || identity.build_id.size))
		identity.path = arena_copy_text(&stacks->arena, path,
						strlen(path) - strlen(DELETED_SUFFIX));
	if (strcmp(path, "[vdso]") == 0)
		identity.kind = BINARY_VDSO;
	else if (*path == '[' || text_starts_with(path, "//anon"))
		identity.kind = BINARY_ANONYMOUS;
	return identity;
}

static struct site site_of(struct pprof_stacks *stacks, struct pprof_frame frame)
{
	bool has_file = is_mapped(frame);
	struct pprof_mapping *mapping = has_file ? frame.mapping : &stacks->unmapped;
	if (!mapping->is_tallied) {
		struct binary_identity identity =
			has_file ? identify(stacks, mapping) : identify_unmapped(stacks);
		identity.name = basename(identity.path);
		mapping->binary = tally_binary(stacks->tally, (uintptr_t)mapping, &identity);
		mapping->is_tallied = true;
	}
	return (struct site){ has_file ? file_offset_of(frame) : frame.address, mapping->binary };
}

static caller_number chain_of(struct pprof_stacks *stacks, const struct pprof_frame *frames,
			      size_t depth)
{
	struct caller callers[MAX_CALLERS];
	size_t count = 0;
	for (; count < MIN(depth, MAX_CALLERS) && is_mapped(frames[count]); count++) {
		/* No call is shorter than two bytes, so this is within it in either case. */
		struct pprof_frame call = { frames[count].address - 1, frames[count].mapping };
		/* Frame pointers omit a leaf's caller, and so may pprof when it converts. */
		callers[count] = (struct caller){ site_of(stacks, call), .may_skip_frame = !count };
	}
	return hit_table_chain(&stacks->tally->hits, callers, count);
}

struct error *pprof_stacks_add(struct pprof_stacks *stacks, const struct pprof_frame *frames,
			       size_t depth, uint64_t samples, uint64_t nanoseconds)
{
	if (samples > MAX_TOTAL_COUNT - stacks->samples ||
	    nanoseconds > INT64_MAX - stacks->nanoseconds)
		return error_create(
			"%s has counts that are negative, as in a difference of two "
			"profiles, or too large to add up. Give -i a plain profile, and "
			"compare two with `dtprof diff`",
			stacks->name);
	if (!samples)
		return NULL;
	stacks->samples += samples;
	stacks->nanoseconds += nanoseconds;
	struct tally *tally = stacks->tally;
	const char *program = stacks->mappings.count ? stacks->mappings.items[0].path : "";
	/* perf's name for the same measure, so that the two can be merged and compared. */
	const struct event event = { .name = "cpu-clock", .has_callers = depth > 1 };
	const struct hit hit = {
		.site = site_of(stacks, depth ? frames[0] : (struct pprof_frame){ 0 }),
		.context = { .comm = string_table_intern(&tally->recording->strings,
							 basename(program)),
			     .cpu = CPU_UNKNOWN },
		.event = tally_event(tally, &event, 0),
		.caller = depth && stacks->wants_callers ? chain_of(stacks, frames + 1, depth - 1)
							 : 0,
		.samples = samples,
		.period = nanoseconds,
	};
	hit_table_add(&tally->hits, &hit);
	return NULL;
}
