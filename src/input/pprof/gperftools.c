#include "input/pprof/gperftools.h"

#include "input/common/lines.h"

enum { HEADER_WORDS = 3, NANOSECONDS_A_MICROSECOND = 1000 };

struct stack {
	uint64_t count;
	struct cursor addresses;
};

bool gperftools_is_present(struct cursor bytes)
{
	static const uint64_t start[HEADER_WORDS] = { 0, 3, 0 };
	return bytes.left >= sizeof(start) && memcmp(bytes.at, start, sizeof(start)) == 0;
}

/* False at the mark that ends the stacks, and where the bytes do. */
static bool take_stack(struct cursor *bytes, struct stack *stack)
{
	stack->count = cursor_u64(bytes);
	uint64_t depth = cursor_u64(bytes);
	stack->addresses = cursor_part(bytes, MIN(depth, bytes->left + 1) * sizeof(uint64_t));
	return stack->count && !bytes->has_overrun;
}

static bool take_number(const char **line, unsigned base, char separator, uint64_t *number)
{
	return parse_number(line, base, number) && *(*line)++ == separator;
}

static const char *after_word(const char *line)
{
	line += strcspn(line, " ");
	return line + strspn(line, " ");
}

/* START-LIMIT PERMISSIONS OFFSET DEVICE INODE PATH, where the device is always given as 0. */
static void take_mapping(struct pprof_stacks *stacks, const char *line)
{
	struct pprof_mapping mapping = { .build_id = "" };
	if (!take_number(&line, 16, '-', &mapping.start) ||
	    !take_number(&line, 16, ' ', &mapping.limit) || strcspn(line, "x ") != strlen("rw"))
		return;
	line = after_word(line);
	if (!take_number(&line, 16, ' ', &mapping.offset))
		return;
	line = after_word(line);
	if (!parse_number(&line, 10, &mapping.inode))
		return;
	mapping.path = arena_copy_string(&stacks->arena, after_word(line));
	vector_push(&stacks->mappings, mapping);
}

/* False if the text is missing, or ends within a line. */
static bool take_mappings(struct pprof_stacks *stacks, struct cursor text)
{
	AUTO_TEXT line = { 0 };
	for (const uint8_t *end; text.left && (end = memchr(text.at, '\n', text.left));) {
		size_t length = (size_t)(end - text.at);
		text_truncate(&line, 0);
		text_append_bytes(&line, (const char *)cursor_take(&text, length + 1, 1), length);
		take_mapping(stacks, text_string(&line));
	}
	vector_sort_by_key(&stacks->mappings);
	return stacks->mappings.count && !text.left;
}

static struct error *add_stack(struct pprof_stacks *stacks, struct stack stack, uint64_t period)
{
	struct pprof_frame frames[MAX_STACK_DEPTH];
	size_t depth = 0;
	while (stack.addresses.left && depth < MAX_STACK_DEPTH) {
		uint64_t address = cursor_u64(&stack.addresses);
		/* The leaf is from the signal's context, and some unwinders give it again. */
		if (depth == 1 && address == frames[0].address)
			continue;
		size_t below = sorted_count_up_to(stacks->mappings.items, stacks->mappings.count,
						  sizeof(struct pprof_mapping), address);
		frames[depth++] =
			(struct pprof_frame){ address,
					      below ? &stacks->mappings.items[below - 1] : NULL };
	}
	uint64_t nanoseconds;
	if (__builtin_mul_overflow(stack.count, period, &nanoseconds))
		nanoseconds = UINT64_MAX;
	return pprof_stacks_add(stacks, frames, depth, stack.count, nanoseconds);
}

struct error *gperftools_read(struct pprof_stacks *stacks, struct cursor bytes)
{
	cursor_take(&bytes, HEADER_WORDS, sizeof(uint64_t));
	uint64_t period = cursor_u64(&bytes) * NANOSECONDS_A_MICROSECOND;
	cursor_u64(&bytes);
	struct stack stack;
	struct cursor text = bytes;
	while (take_stack(&text, &stack))
		continue;
	if (!take_mappings(stacks, text) || stack.addresses.left != sizeof(uint64_t)) {
		stacks->tally->recording->is_incomplete = true;
		tally_warn(
			stacks->tally,
			"%s was cut short or damaged; every whole sample before that is used. Its "
			"list of binaries comes last, and is written when the program exits or "
			"calls ProfilerStop()",
			stacks->name);
	}
	while (take_stack(&bytes, &stack))
		TRY(add_stack(stacks, stack, period));
	return NULL;
}
