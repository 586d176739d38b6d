#include "profile/owners.h"

#include "profile/call_paths.h"
#include "profile/owners/view.h"

struct walk {
	struct view view;
	struct call_step steps[MAX_CALLERS * (1 + MAX_TAIL_CALLS)]; /* innermost first */
	uint32_t step_count;
	uint32_t owner_steps; /* those up to the owner's call; 0 with no owner */
	enum reason reason;   /* with no owner */
};

/* The answer to a question on which the callers change nothing. */
static struct owner unchanged;

static uint64_t key_of(const struct owner_question *question)
{
	const struct origin *origin = &question->origin;
	uint64_t key = map_mix((uintptr_t)question->binary, origin->address);
	key = map_mix(key, (uint64_t)question->caller << 32 | (uint32_t)origin->argument.offset);
	const uint8_t rest[] = { origin->own_reason, origin->argument.relation, question->is_load };
	return map_mix(key, map_hash(rest, sizeof(rest)));
}

static bool has_source(const struct origin *origin)
{
	return origin->instruction->traits & TRAIT_REPEATS && origin->access &&
	       origin->access->source.relation;
}

/* Whether it counts as its function's lack of debug information, though it needs no type. */
static bool hides_reason(const struct origin *origin)
{
	return origin->reason != origin->own_reason && origin->own_reason < REASON_UNKNOWN_TYPE;
}

bool owner_is_sought(const struct owner_question *question)
{
	const struct origin *origin = &question->origin;
	return question->caller && origin->instruction &&
	       (origin->argument.relation || has_source(origin) ||
		origin->own_reason == REASON_CALL_WAIT || hides_reason(origin));
}

/* Takes the first `count` steps of the path, from the innermost. */
static void pass_path(struct walk *walk, const struct call_path *path, unsigned count)
{
	while (count--) {
		const struct call_step *step = &path->steps[count];
		const struct type_table *table = analysis_types(step->binary->analysis);
		walk->steps[walk->step_count++] = *step;
		if (step->lost_arguments >> walk->view.argument & 1)
			walk->view.has_argument = false;
		view_note_routine(&walk->view, type_table_text(table, step->call->import));
		enum gain gain = view_pass_call(&walk->view, table, step->function, step->call);
		if (gain == GAIN_OBJECT || (gain == GAIN_NAME && !walk->owner_steps))
			walk->owner_steps = walk->step_count;
	}
}

/* Which of several paths was taken is not recorded, so they must agree. */
static bool pass_paths(struct walk *walk, const call_path_list *paths)
{
	if (!paths->count)
		return false;
	struct walk first = *walk;
	pass_path(&first, &paths->items[0], paths->items[0].count);
	for (size_t i = 1; i < paths->count; i++) {
		struct walk other = *walk;
		pass_path(&other, &paths->items[i], paths->items[i].count);
		if (!views_agree(&first.view, &other.view))
			return false;
	}
	*walk = first;
	return true;
}

static void climb(struct call_finder *finder, struct walk *walk, struct call_step below,
		  caller_number number)
{
	CLEANUP(vector_deinit) call_path_list paths = { 0 };
	for (unsigned depth = walk->step_count > 0; number && depth < MAX_CALLERS; depth++) {
		const struct caller *frame = recording_caller(finder->profile->recording, number);
		struct call_step step;
		if (!walk->view.has_argument || !call_finder_step(finder, frame, &step))
			return;
		paths.count = 0;
		call_finder_paths(finder, &step, frame->may_skip_frame, below.binary,
				  below.function, &paths);
		if (finder->is_waiting || !pass_paths(walk, &paths))
			return;
		below = step;
		number = frame->outer;
	}
}

static void walk_from_access(struct call_finder *finder, const struct owner_question *question,
			     struct walk *walk)
{
	const struct origin *origin = &question->origin;
	struct type_table *table = analysis_types_to_extend(question->binary->analysis);
	const char *name = type_table_text(table, question->function->name);
	const struct call_step sampled = { .binary = question->binary,
					   .function = question->function };
	if (!(question->is_load && has_source(origin))) {
		view_init(&walk->view, table, origin->access, origin->argument);
		view_note_routine(&walk->view, name);
		climb(finder, walk, sampled, question->caller);
	}
	if (walk->owner_steps || !has_source(origin) ||
	    (origin->access->type && !question->is_load))
		return;
	/* One instruction copies, and the sample is of its read, or its destination has no name. */
	const struct access read = { .size = origin->access->size, .kind = ACCESS_READ };
	walk->step_count = 0;
	view_init(&walk->view, table, &read, origin->access->source);
	climb(finder, walk, sampled, question->caller);
}

/* Starts the walk at the load of the pointer that the path's last call goes through. */
static void walk_from_pointer(struct call_finder *finder, const struct owner_question *question,
			      const struct call_path *path, struct walk *walk)
{
	const struct call_step *last = &path->steps[path->count - 1];
	const struct instruction_facts *load = function_facts_instruction_at(
		last->function, last->function->start + last->call->load_offset);
	const struct access *loaded = load ? function_facts_access(last->function, load) : NULL;
	if (!loaded)
		return;
	struct access access = *loaded;
	access.address = (struct address_expression){ 0 }; /* the call has changed the registers */
	struct type_table *table = analysis_types_to_extend(question->binary->analysis);
	access_import(&access, table, analysis_types(last->binary->analysis));
	view_init(&walk->view, table, &access, access.argument);
	walk->steps[walk->step_count++] = *last;
	walk->owner_steps = load->reason == REASON_NONE;
	pass_path(walk, path, path->count - 1);
	climb(finder, walk, path->steps[0],
	      recording_caller(finder->profile->recording, question->caller)->outer);
}

static struct site_call site_call_of(const struct call_step *step)
{
	uint64_t address = step->function->start + step->call->offset;
	return (struct site_call){ step->binary, address, step->function,
				   function_facts_instruction_at(step->function, address) };
}

/* For a sample that is put down to no access of its own function. */
static void ask_caller(struct call_finder *finder, const struct owner_question *question,
		       struct walk *walk)
{
	const struct caller *frame = recording_caller(finder->profile->recording, question->caller);
	enum reason reason = question->origin.own_reason;
	struct call_step step;
	if (!call_finder_step(finder, frame, &step))
		return;
	CLEANUP(vector_deinit) call_path_list paths = { 0 };
	call_finder_paths(finder, &step, frame->may_skip_frame, question->binary,
			  question->function, &paths);
	const struct instruction_facts *call = site_call_of(&step).instruction;
	bool is_to_stub = step.binary == question->binary && call &&
			  call->target == question->function->start;
	if (paths.count || is_to_stub) {
		/* A direct call waits only for its return address to be pushed. */
		if (!question->function->reason || !step.function->reason)
			walk->reason = reason == REASON_CALL_WAIT ? REASON_STACK : reason;
	} else if (reason == REASON_CALL_WAIT && !frame->may_skip_frame) {
		call_finder_paths(finder, &step, false, question->binary, NULL, &paths);
		if (paths.count == 1 && !finder->is_waiting)
			walk_from_pointer(finder, question, &paths.items[0], walk);
	}
}

static uint64_t owner_key(const struct walk *walk)
{
	const struct access *access = &walk->view.access;
	const uint32_t ids[] = { access->type, access->route, access->variable,
				 access->kind, access->size,  access->is_guessed };
	uint64_t key = map_mix(map_hash(ids, sizeof(ids)), access->offset);
	for (uint32_t i = 0; i < walk->owner_steps; i++)
		key = map_mix(key, (uintptr_t)walk->steps[i].call);
	return key;
}

/* The step from an IFUNC's resolver to its choice is made by no instruction. */
static bool transfers_control(const struct instruction_facts *instruction)
{
	return instruction && instruction->control != CONTROL_NEXT &&
	       instruction->control != CONTROL_RETURN;
}

static struct owner *owner_of(struct profile *profile, const struct owner_question *question,
			      const struct walk *walk)
{
	if (!walk->owner_steps && walk->reason == question->origin.reason)
		return &unchanged;
	struct owner *owner = ARENA_NEW(&profile->arena, struct owner, 1);
	if (!walk->owner_steps) {
		owner->reason = walk->reason;
		return owner;
	}
	struct site_call *calls = ARENA_NEW(&profile->arena, struct site_call, walk->owner_steps);
	uint32_t count = 0;
	for (uint32_t i = walk->owner_steps; i--;) {
		calls[count] = site_call_of(&walk->steps[i]);
		count += !count || transfers_control(calls[count].instruction);
	}
	*owner = (struct owner){ REASON_NONE, walk->view.access, calls, count, owner_key(walk) };
	return owner;
}

/* False if it needs a function that is not analysed yet. */
static bool try_to_answer(struct call_finder *finder, const struct owner_question *question)
{
	struct profile *profile = finder->profile;
	uint64_t key = key_of(question);
	if (map_get(&profile->owners, key))
		return true;
	struct walk walk = { .reason = question->origin.reason };
	finder->is_waiting = false;
	if (question->origin.argument.relation || has_source(&question->origin))
		walk_from_access(finder, question, &walk);
	else
		ask_caller(finder, question, &walk);
	if (!finder->is_waiting)
		map_put_pointer(&profile->owners, key, owner_of(profile, question, &walk));
	return !finder->is_waiting;
}

struct error *owners_find(struct profile *profile, struct owner_question *questions, size_t count)
{
	CLEANUP(call_finder_deinit) struct call_finder finder;
	call_finder_init(&finder, profile);
	while (count) {
		size_t open = 0;
		for (size_t i = 0; i < count; i++)
			if (!try_to_answer(&finder, &questions[i]))
				questions[open++] = questions[i];
		count = open;
		TRY(call_finder_catch_up(&finder));
	}
	return NULL;
}

const struct owner *owners_answer(const struct profile *profile,
				  const struct owner_question *question)
{
	if (!owner_is_sought(question))
		return NULL;
	const struct owner *owner = map_get_pointer(&profile->owners, key_of(question));
	return owner == &unchanged ? NULL : owner;
}
