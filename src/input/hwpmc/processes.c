#include "input/hwpmc/processes.h"

#include "base/memory.h"

typedef VECTOR(struct hwpmc_state) state_vector;

enum { MAX_PAGE_SHIFT = 16, MAX_NAME_LENGTH = 19 };
/* A file that is not at hand gets the addresses up to the next one, but no more than code takes. */
enum { MAX_GUESSED_SIZE = 1 << 28 };
/* Where the kernel loads a position-independent program when addresses are not randomised. */
enum { AMD64_PROGRAM_BASE = 0x1021000, ARM64_PROGRAM_BASE = 0x100000 };
static const char USUAL_INTERPRETER[] = "/libexec/ld-elf.so.1";

static void forget(struct map *histories)
{
	for (size_t i = 0; i < histories->capacity; i++) {
		state_vector *states = histories->entries[i].pointer;
		if (!states)
			continue;
		vector_for_each(state, states)
			address_space_deinit(&state->space);
		vector_deinit(states);
		free(states);
	}
	map_deinit(histories);
}

void hwpmc_processes_deinit(struct hwpmc_processes *processes)
{
	forget(&processes->processes);
	forget(&processes->threads);
	vector_deinit(&processes->bases);
}

static const struct hwpmc_state *state_at(const struct map *histories, uint64_t key,
					  struct hwpmc_moment moment)
{
	static const struct hwpmc_state empty;
	const state_vector *states = map_get_pointer(histories, key);
	size_t low = 0, high = states ? states->count : 0;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (hwpmc_is_before(states->items[middle].since, moment))
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &states->items[low - 1] : &empty;
}

const struct hwpmc_state *hwpmc_process_at(const struct hwpmc_processes *processes, uint32_t pid,
					   struct hwpmc_moment moment)
{
	return state_at(&processes->processes, pid, moment);
}

const struct mapping *hwpmc_mapping_at(const struct hwpmc_state *state, uint64_t address)
{
	const struct mapping *mapping = address_space_find(&state->space, address);
	if (mapping && mapping->image)
		return mapping;
	mapping = state->base ? &state->base->mapping : NULL;
	return mapping && mapping->start <= address && address < mapping->end ? mapping : NULL;
}

static uint64_t thread_key(uint32_t pid, uint32_t tid)
{
	return (uint64_t)pid << 32 | tid;
}

string_id hwpmc_name_at(const struct hwpmc_processes *processes, uint32_t pid, uint32_t tid,
			struct hwpmc_moment moment)
{
	const struct hwpmc_state *process = hwpmc_process_at(processes, pid, moment);
	const struct hwpmc_state *thread =
		state_at(&processes->threads, thread_key(pid, tid), moment);
	return thread->name && hwpmc_is_before(process->started, thread->since) ? thread->name
										: process->name;
}

static void unmap(struct address_space *space, uint64_t start, uint64_t end)
{
	address_space_map(space, &(struct mapping){ .start = start, .end = end });
}

/* Adds a state that begins as a copy of `origin`, or else empty. It lasts until the next one. */
static struct hwpmc_state *add_state(struct map *histories, uint64_t key,
				     const struct hwpmc_state *origin, struct hwpmc_moment moment)
{
	struct hwpmc_state state = origin ? *origin : (struct hwpmc_state){ .started = moment };
	state.since = moment;
	state.space = (struct address_space){ 0 };
	if (origin)
		address_space_copy(&state.space, &origin->space);
	if (!state.space.root)
		unmap(&state.space, 0, UINT64_MAX);
	state_vector *states = map_get_pointer(histories, key);
	if (!states) {
		states = ALLOCATE(state_vector, 1);
		map_put_pointer(histories, key, states);
	}
	vector_push(states, state);
	return vector_last(states);
}

/* A pid that is heard of again after its exit is another process's. */
static struct hwpmc_state *change(struct hwpmc_processes *processes, uint32_t pid,
				  struct hwpmc_moment moment)
{
	const struct hwpmc_state *last = hwpmc_process_at(processes, pid, moment);
	return add_state(&processes->processes, pid, last->has_exited ? NULL : last, moment);
}

static void set_name(const struct hwpmc_processes *processes, struct hwpmc_state *state,
		     const char *name)
{
	AUTO_FREE char *kept = memory_format("%.*s", MAX_NAME_LENGTH, name);
	state->name = string_table_intern(&processes->images->tally->recording->strings, kept);
}

static void map_by_guess(struct address_space *space, struct hwpmc_image *image, uint64_t start)
{
	const struct mapping *around = address_space_find(space, start);
	uint64_t size = around ? MIN(around->end - start, (uint64_t)MAX_GUESSED_SIZE) : 0;
	address_space_map(space, &(struct mapping){ start, start + size, -start, .image = image });
}

/* `start` is some address at or just before the code, for a file that is missing or is wrong. */
static void map_image(struct address_space *space, struct hwpmc_image *image, uint64_t bias,
		      bool fits, uint64_t start)
{
	if (image->binary && !fits)
		image->identity.mismatch = "it cannot have been loaded where the log has it";
	if (!image->binary || !fits) {
		map_by_guess(space, image, start);
		return;
	}
	/* Whole pages are mapped, but a relocatable module's other sections follow at once. */
	uint64_t slack = image->layout.kind == LOAD_RELOCATABLE ? 0 : HWPMC_PAGE_SIZE - 1;
	for (size_t i = 0; i < image->layout.code_count; i++) {
		const struct code_range *code = &image->layout.code[i];
		address_space_map(space, &(struct mapping){ (code->start & ~slack) + bias,
							    ((code->end + slack) & ~slack) + bias,
							    -bias, .image = image });
	}
}

static bool can_move_by(const struct hwpmc_image *image, uint64_t bias)
{
	if (image->layout.kind == LOAD_FIXED)
		return !bias;
	return image->layout.kind == LOAD_MOVABLE && bias % HWPMC_PAGE_SIZE == 0;
}

/* The address is that of a module's first byte. The kernel runs where it was linked. */
static void map_in_kernel(struct hwpmc_images *images, struct address_space *space,
			  const char *path, uint64_t start)
{
	bool is_module = text_ends_with(path, ".ko");
	struct hwpmc_image *image =
		hwpmc_image_at_path(images, path, is_module ? BINARY_MODULE : BINARY_KERNEL);
	const struct load_layout *layout = &image->layout;
	bool fits = is_module ? layout->kind != LOAD_FIXED
			      : layout->code[0].start >> 63 && image->binary &&
					!binary_is_kernel(image->binary); /* which is Linux */
	map_image(space, image, is_module ? start : 0, fits, start);
}

/* The address is that of the first page of a segment of code. They come lowest first. */
static void map_in_process(struct hwpmc_images *images, struct address_space *space,
			   const char *path, uint64_t start, uint64_t page_size)
{
	struct hwpmc_image *image = hwpmc_image_at_path(images, path, BINARY_USER);
	const struct load_layout *layout = &image->layout;
	for (size_t i = 1; i < layout->code_count; i++) {
		uint64_t bias = start - (layout->code[i].start & -page_size);
		const struct mapping *first =
			address_space_find(space, layout->code[0].start + bias);
		if (first && first->image == image && first->to_position == -bias)
			return;
	}
	uint64_t bias = start - (layout->code[0].start & -page_size);
	map_image(space, image, bias, can_move_by(image, bias), start);
}

static bool map_in(struct hwpmc_processes *processes, struct hwpmc_record record)
{
	uint32_t pid = cursor_u32(&record.body), shift = cursor_u32(&record.body) & 0xff;
	uint64_t start = cursor_u64(&record.body);
	const char *path = cursor_text(&record.body);
	if (!*path || shift > MAX_PAGE_SHIFT)
		return false;
	struct address_space *space = &change(processes, pid, record.moment)->space;
	if (pid == HWPMC_KERNEL_PID)
		map_in_kernel(processes->images, space, path, start);
	else
		map_in_process(processes->images, space, path, start,
			       shift ? UINT64_C(1) << shift : HWPMC_PAGE_SIZE);
	return true;
}

struct exec {
	uint32_t pid;
	bool has_bases;
	uint64_t entry; /* FreeBSD 13: the interpreter's if there is one, else the program's */
	uint64_t interpreter_base, program_base; /* FreeBSD 14 */
	const char *path;
};

static struct exec read_exec(struct cursor body)
{
	struct exec exec = { .pid = cursor_u32(&body) };
	cursor_u32(&body);
	exec.entry = exec.interpreter_base = cursor_u64(&body);
	/* A base is a multiple of the page size, so its first byte cannot be a path's. */
	exec.has_bases = body.left && !*body.at;
	if (exec.has_bases)
		exec.program_base = cursor_u64(&body);
	exec.path = cursor_text(&body);
	return exec;
}

const char *hwpmc_mapped_path(struct hwpmc_record record)
{
	if (record.type == HWPMC_EXEC)
		return read_exec(record.body).path;
	cursor_take(&record.body, 2, sizeof(uint64_t));
	return record.type == HWPMC_MAP_IN ? cursor_text(&record.body) : "";
}

static void map_program(struct hwpmc_processes *processes, struct hwpmc_state *state,
			struct hwpmc_image *program, const struct exec *exec)
{
	const struct load_layout *layout = &program->layout;
	uint64_t bias = exec->program_base;
	if (!exec->has_bases && program->binary && !layout->interpreter) {
		bias = exec->entry - layout->entry;
	} else if (!exec->has_bases && layout->kind == LOAD_MOVABLE) {
		/* A random base lies far above this one, so only one of them gets samples. */
		bool is_arm64 = binary_machine(program->binary) == MACHINE_ARM64;
		bias = is_arm64 ? ARM64_PROGRAM_BASE : AMD64_PROGRAM_BASE;
		state->base = ARENA_NEW(&processes->images->arena, struct random_base, 1);
		state->base->program = program;
		vector_push(&processes->bases, state->base);
	}
	bool fits = can_move_by(program, bias) && (bias || layout->kind == LOAD_FIXED);
	map_image(&state->space, program, bias, fits, exec->program_base);
}

static bool exec_program(struct hwpmc_processes *processes, struct hwpmc_record record)
{
	const struct exec exec = read_exec(record.body);
	if (!*exec.path)
		return false;
	struct hwpmc_state *state = add_state(&processes->processes, exec.pid, NULL, record.moment);
	set_name(processes, state, basename(exec.path));
	struct hwpmc_image *program =
		hwpmc_image_at_path(processes->images, exec.path, BINARY_USER);
	map_program(processes, state, program, &exec);

	const char *path = program->layout.interpreter;
	if (!program->binary && exec.entry > exec.program_base + MAX_GUESSED_SIZE)
		path = USUAL_INTERPRETER;
	if (!path)
		return true;
	struct hwpmc_image *interpreter = hwpmc_image_at_path(processes->images, path, BINARY_USER);
	uint64_t bias =
		exec.has_bases ? exec.interpreter_base : exec.entry - interpreter->layout.entry;
	map_image(&state->space, interpreter, bias, can_move_by(interpreter, bias), exec.entry);
	return true;
}

bool hwpmc_processes_apply(struct hwpmc_processes *processes, struct hwpmc_record record)
{
	if (record.type == HWPMC_MAP_IN)
		return map_in(processes, record);
	if (record.type == HWPMC_EXEC)
		return exec_program(processes, record);
	struct cursor *body = &record.body;
	const struct hwpmc_moment now = record.moment;
	uint32_t first = cursor_u32(body), second = cursor_u32(body);
	if (body->has_overrun)
		return false;
	struct hwpmc_state *state;
	switch (record.type) {
	case HWPMC_MAP_OUT: {
		uint64_t start = cursor_u64(body), end = cursor_u64(body);
		unmap(&change(processes, first, now)->space, start, end);
		break;
	}
	case HWPMC_FORK:
		state = add_state(&processes->processes, second,
				  hwpmc_process_at(processes, first, now), now);
		state->started = now;
		break;
	case HWPMC_EXIT:
	case HWPMC_SYSTEM_EXIT: {
		/* The state stays, since a process is still sampled on its way out. */
		uint32_t pid = record.type == HWPMC_EXIT ? second : first;
		add_state(&processes->processes, pid, hwpmc_process_at(processes, pid, now), now)
			->has_exited = true;
		break;
	}
	case HWPMC_ATTACH:
		set_name(processes, change(processes, second, now), basename(cursor_text(body)));
		break;
	case HWPMC_PROCESS_NAME:
		set_name(processes, change(processes, first, now), cursor_text(body));
		break;
	case HWPMC_THREAD_NAME:
		cursor_u64(body);
		state = add_state(&processes->threads, thread_key(second, first), NULL, now);
		set_name(processes, state, cursor_text(body));
		break;
	default:
		break;
	}
	return !body->has_overrun;
}
