/* Fields come in any order and refer to each other, so each kind has a pass of its own. */
#include "input/pprof/proto.h"

#include <limits.h>

#include "base/text.h"
#include "input/pprof/wire.h"

/* The field numbers of each message. */
enum profile_field {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_PERIOD_TYPE = 11,
	PROFILE_PERIOD,
	PROFILE_FIELDS = 16,
};
enum { TYPE_NAME = 1, TYPE_UNIT, TYPE_FIELDS };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_LIMIT,
	MAPPING_OFFSET,
	MAPPING_FILE,
	MAPPING_BUILD_ID,
	MAPPING_FIELDS,
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_FIELDS };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_START_LINE, FUNCTION_FIELDS };

/* An entry of two bytes takes fifty in memory. The largest programs have a few million. */
enum { MAX_MILLIONS_OF_ENTRIES = 16 };
/* Within these, every profile has a field's key that is no character of a text. */
enum { SNIFFED_SIZE = 64 };

struct function {
	const char *name;
	bool is_go, has_start_line;
};

struct location {
	struct pprof_frame frame;
	const struct function *function; /* the innermost of those inlined here; never null */
};

struct proto {
	struct pprof_stacks *stacks;
	struct cursor bytes;
	VECTOR(const char *) strings;
	struct map mappings;		  /* from an id to an index plus one */
	struct map functions, locations;  /* by id */
	uint64_t period;		  /* in nanoseconds; 0 unless it is of CPU time */
	size_t count_column, time_column; /* among a sample's values, from 1; 0 for none */
	const char *kind;		  /* the name of the last value */
	bool has_addresses, is_damaged;
};

static const struct function NO_FUNCTION = { .name = "" };

bool proto_is_present(struct cursor bytes)
{
	bool is_text = true;
	for (size_t i = 0; i < MIN(bytes.left, SNIFFED_SIZE); i++)
		is_text &= bytes.at[i] >= '\t';
	struct wire_field first;
	return !is_text && wire_next(&bytes, &first) && first.number < PROFILE_FIELDS &&
	       first.has_bytes ==
		       (first.number <= PROFILE_STRING || first.number == PROFILE_PERIOD_TYPE);
}

static void proto_deinit(struct proto *proto)
{
	vector_deinit(&proto->strings);
	map_deinit(&proto->mappings);
	map_deinit(&proto->functions);
	map_deinit(&proto->locations);
}

static bool next_entry(struct cursor *rest, uint64_t number, struct cursor *entry)
{
	for (struct wire_field field; wire_next(rest, &field);)
		if (field.number == number && field.has_bytes) {
			*entry = field.bytes;
			return true;
		}
	return false;
}

static void take_each(struct proto *proto, enum profile_field number,
		      void (*take)(struct proto *proto, struct cursor entry))
{
	for (struct cursor rest = proto->bytes, entry; next_entry(&rest, number, &entry);)
		take(proto, entry);
}

/* Each use of a string costs its length, so it is cut where no path is longer. */
static void take_string(struct proto *proto, struct cursor entry)
{
	vector_push(&proto->strings, arena_copy_text(&proto->stacks->arena, (const char *)entry.at,
						     MIN(entry.left, PATH_MAX)));
}

static const char *string_at(struct proto *proto, uint64_t index)
{
	proto->is_damaged |= index >= proto->strings.count;
	return index < proto->strings.count ? proto->strings.items[index] : "";
}

static bool is_type(struct proto *proto, struct cursor entry, const char *name, const char *unit)
{
	uint64_t fields[TYPE_FIELDS];
	wire_integers(entry, fields, TYPE_FIELDS);
	proto->kind = string_at(proto, fields[TYPE_NAME]);
	return strcmp(proto->kind, name) == 0 &&
	       strcmp(string_at(proto, fields[TYPE_UNIT]), unit) == 0;
}

static void take_header(struct proto *proto)
{
	uint64_t fields[PROFILE_FIELDS];
	wire_integers(proto->bytes, fields, PROFILE_FIELDS);
	/* When profiling began; in a merged profile, the earliest such time. */
	if ((int64_t)fields[PROFILE_TIME] > 0)
		proto->stacks->recorded_at = (int64_t)fields[PROFILE_TIME];
	struct cursor rest = proto->bytes, entry;
	if (next_entry(&rest, PROFILE_PERIOD_TYPE, &entry) &&
	    is_type(proto, entry, "cpu", "nanoseconds"))
		proto->period = fields[PROFILE_PERIOD];
	rest = proto->bytes;
	for (size_t column = 1; next_entry(&rest, PROFILE_SAMPLE_TYPE, &entry); column++)
		if (is_type(proto, entry, "samples", "count"))
			proto->count_column = column;
		else if (is_type(proto, entry, "cpu", "nanoseconds"))
			proto->time_column = column;
}

static void take_mapping(struct proto *proto, struct cursor entry)
{
	uint64_t fields[MAPPING_FIELDS];
	wire_integers(entry, fields, MAPPING_FIELDS);
	vector_push(&proto->stacks->mappings,
		    (struct pprof_mapping){
			    .start = fields[MAPPING_START],
			    .limit = fields[MAPPING_LIMIT],
			    .offset = fields[MAPPING_OFFSET],
			    .path = string_at(proto, fields[MAPPING_FILE]),
			    .build_id = string_at(proto, fields[MAPPING_BUILD_ID]),
		    });
	map_put(&proto->mappings, fields[MAPPING_ID], proto->stacks->mappings.count);
}

static void take_function(struct proto *proto, struct cursor entry)
{
	uint64_t fields[FUNCTION_FIELDS];
	wire_integers(entry, fields, FUNCTION_FIELDS);
	struct function *function = ARENA_NEW(&proto->stacks->arena, struct function, 1);
	*function = (struct function){
		.name = string_at(proto, fields[FUNCTION_NAME]),
		.is_go = text_ends_with(string_at(proto, fields[FUNCTION_FILE]), ".go"),
		.has_start_line = fields[FUNCTION_START_LINE] != 0,
	};
	map_put_pointer(&proto->functions, fields[FUNCTION_ID], function);
}

static void take_location(struct proto *proto, struct cursor entry)
{
	struct pprof_stacks *stacks = proto->stacks;
	uint64_t fields[LOCATION_LINE], line[LINE_FIELDS] = { 0 };
	wire_integers(entry, fields, LOCATION_LINE);
	struct cursor innermost;
	if (next_entry(&entry, LOCATION_LINE, &innermost))
		wire_integers(innermost, line, LINE_FIELDS);
	uint64_t mapping = map_get(&proto->mappings, fields[LOCATION_MAPPING]);
	proto->is_damaged |= fields[LOCATION_MAPPING] && !mapping;
	proto->has_addresses |= fields[LOCATION_ADDRESS] != 0;
	struct location *location = ARENA_NEW(&stacks->arena, struct location, 1);
	*location = (struct location){
		{ fields[LOCATION_ADDRESS], mapping ? &stacks->mappings.items[mapping - 1] : NULL },
		map_get_pointer(&proto->functions, line[LINE_FUNCTION]) ?: &NO_FUNCTION,
	};
	/* Go's runtime gives both values. Other profilers have lines from other tables. */
	if (location->function->is_go && line[LINE_NUMBER] && proto->count_column &&
	    proto->time_column)
		pprof_stacks_note_line(stacks, location->frame, location->function->name,
				       line[LINE_NUMBER]);
	map_put_pointer(&proto->locations, fields[LOCATION_ID], location);
}

struct stack {
	struct pprof_frame frames[MAX_STACK_DEPTH];
	const struct function *functions[MAX_STACK_DEPTH];
	size_t depth, value_count;
	uint64_t samples, nanoseconds;
};

static void take_value(struct proto *proto, struct stack *stack, uint64_t field, uint64_t value)
{
	if (field == SAMPLE_VALUE) {
		if (++stack->value_count == proto->count_column)
			stack->samples = value;
		else if (stack->value_count == proto->time_column)
			stack->nanoseconds = value;
	} else if (stack->depth < MAX_STACK_DEPTH) {
		const struct location *location = map_get_pointer(&proto->locations, value);
		proto->is_damaged |= !location;
		stack->frames[stack->depth] =
			location ? location->frame : (struct pprof_frame){ 0 };
		stack->functions[stack->depth++] = location ? location->function : &NO_FUNCTION;
	}
}

static bool is_in(const struct stack *stack, size_t frame, const char *function)
{
	return frame < stack->depth && strcmp(stack->functions[frame]->name, function) == 0;
}

/*
 * Go adds one to the address that was interrupted, and takes one from every address as it writes.
 * This mends the stacks in which that does not cancel out, and gives the number of the true leaf.
 */
static size_t find_go_leaf(struct stack *stack)
{
	/* The signal to preempt came just before the timer's, and made the thread seem to call. */
	if (is_in(stack, 0, "runtime.asyncPreempt") && stack->depth > 1) {
		/* The releases that give no start lines take that place for a return address. */
		stack->frames[1].address += !stack->functions[0]->has_start_line;
		return 1;
	}
	/* The stack could not be walked, and the bare address stands under one of these. */
	if (is_in(stack, 1, "runtime._System") || is_in(stack, 1, "runtime._GC"))
		stack->frames[0].address++;
	return 0;
}

static struct error *take_sample(struct proto *proto, struct cursor entry)
{
	struct stack stack = { 0 };
	for (struct wire_field field; wire_next(&entry, &field);)
		while (field.number <= SAMPLE_VALUE && field.bytes.left)
			take_value(proto, &stack, field.number, wire_varint(&field.bytes));
	if (entry.has_overrun) {
		proto->is_damaged = true;
		return NULL;
	}
	if (!proto->count_column && stack.nanoseconds)
		stack.samples = proto->period ? MAX(stack.nanoseconds / proto->period, 1) : 1;
	if (!proto->time_column &&
	    __builtin_mul_overflow(stack.samples, proto->period, &stack.nanoseconds))
		stack.nanoseconds = UINT64_MAX;
	if (is_in(&stack, 0, "runtime/pprof.lostProfileEvent")) {
		proto->stacks->tally->recording->lost_samples += stack.samples;
		return NULL;
	}
	size_t leaf = find_go_leaf(&stack);
	return pprof_stacks_add(proto->stacks, stack.frames + leaf, stack.depth - leaf,
				stack.samples, stack.nanoseconds);
}

struct error *proto_refuse_kind(const char *name, const char *kind)
{
	return error_create("%s is a %s profile, which does not say which instructions took the "
			    "time. Give -i a CPU profile: from /debug/pprof/profile, `go test "
			    "-cpuprofile`, or gperftools' CPUPROFILE",
			    name, kind);
}

static const char *usual_name_of(const char *kind)
{
	if (text_ends_with(kind, "space") || text_ends_with(kind, "objects"))
		return "heap";
	return strcmp(kind, "delay") == 0 ? "mutex or block" : kind;
}

static struct error *check_tables(const struct proto *proto)
{
	const char *name = proto->stacks->name;
	if (proto->is_damaged || !proto->kind)
		return error_create(
			"%s is a pprof profile that was cut short or damaged: it lacks "
			"the names that its samples need. Copy it again, or make a new one",
			name);
	if (proto->locations.count && !proto->has_addresses)
		return error_create("%s is a pprof profile with names but no addresses, which are "
				    "needed to find the instructions. Give -i the profile or the "
				    "recording that it was made from",
				    name);
	if (!proto->time_column && !(proto->count_column && proto->period))
		return proto_refuse_kind(name, usual_name_of(proto->kind));
	return NULL;
}

struct error *proto_read(struct pprof_stacks *stacks, struct cursor bytes)
{
	CLEANUP(proto_deinit) struct proto proto = { .stacks = stacks, .bytes = bytes };
	size_t entries = 0;
	for (struct wire_field field; wire_next(&bytes, &field);)
		if (field.number != PROFILE_SAMPLE &&
		    ++entries > (size_t)MAX_MILLIONS_OF_ENTRIES * 1000000)
			return error_create(
				"%s has over %d million locations, functions and names, "
				"which is the limit. Merge fewer profiles into one",
				stacks->name, MAX_MILLIONS_OF_ENTRIES);
	take_each(&proto, PROFILE_STRING, take_string);
	take_header(&proto);
	take_each(&proto, PROFILE_MAPPING, take_mapping);
	take_each(&proto, PROFILE_FUNCTION, take_function);
	take_each(&proto, PROFILE_LOCATION, take_location);
	TRY(check_tables(&proto));
	for (struct cursor rest = proto.bytes, entry; next_entry(&rest, PROFILE_SAMPLE, &entry);)
		TRY(take_sample(&proto, entry));
	if (bytes.has_overrun || proto.is_damaged) {
		stacks->tally->recording->is_incomplete = true;
		tally_warn(stacks->tally,
			   "%s was cut short or damaged; every whole sample in it is used. Copy it "
			   "again, or make a new one",
			   stacks->name);
	}
	return NULL;
}
