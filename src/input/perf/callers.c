#include "input/perf/callers.h"

#include "base/memory.h"

/* What unwinding needs to know of a machine's samples. */
struct sample_machine {
	uint8_t pc, stack_pointer, frame_pointer, link; /* perf's numbers for the registers */
	bool signs_addresses;
	bool has_link_in_chain; /* as the second entry, whether or not it is a return address */
};

enum { NO_REGISTER = 64 };

static const struct sample_machine MACHINES[] = {
	[MACHINE_X86_64] = { 8, 7, 6, .link = NO_REGISTER },
	[MACHINE_ARM64] = { 32, 31, 29, 30, .signs_addresses = true },
	[MACHINE_PPC64LE] = { 32, 1, 31, 36, .has_link_in_chain = true },
};

/* Zero stands for a value that is not known. */
struct registers {
	uint64_t pc, stack_pointer, frame_pointer, link;
};

struct walk {
	struct frame_rules *rules;
	const struct address_space *space;
	const struct kept_record *record;
	uint64_t time;
	const struct sample_machine *machine;
	const struct mapping *mapping; /* of `address`; null if that is in no file */
	uint64_t address;	       /* in the outermost function so far */
	struct caller *callers;	       /* room for MAX_CALLERS */
	size_t count;
};

static inline struct cursor part_of(const struct walk *walk, struct body_part part)
{
	return body_part_in(walk->record->body, part, walk->rules->header->is_swapped);
}

static inline bool move_to(struct walk *walk, uint64_t address)
{
	const struct mapping *mapping = walk->mapping;
	if (!mapping || address < mapping->start || address >= mapping->end)
		mapping = address_space_find(walk->space, address);
	walk->mapping =
		mapping && mapping->file->identity.kind != BINARY_ANONYMOUS ? mapping : NULL;
	walk->address = address;
	return walk->mapping;
}

static inline struct frame_rule current_rule(const struct walk *walk)
{
	return walk->mapping ? frame_rules_at(walk->rules, walk->mapping, walk->address)
			     : (struct frame_rule){ .base = CFA_UNKNOWN };
}

/* False if the chain ends here. */
static inline bool add_call(struct walk *walk, uint64_t address, bool may_skip_frame)
{
	if (!move_to(walk, address))
		return false;
	struct mapped_file *file = walk->mapping->file;
	file->last_sampled = MAX(file->last_sampled, walk->time);
	walk->callers[walk->count++] = (struct caller){
		.call = { address + walk->mapping->to_position,
			  mapped_files_use(walk->rules->header->files, file) },
		.may_skip_frame = may_skip_frame,
	};
	return walk->count < MAX_CALLERS;
}

/*
 * Pointer authentication signs a return address in the bits that addresses leave free. How many
 * those are depends on the kernel's configuration, which a recording does not give.
 */
static uint64_t without_signature(const struct walk *walk, uint64_t address)
{
	static const uint8_t ADDRESS_BITS[] = { 52, 48, 47, 42, 39 };
	for (size_t i = 0; walk->machine->signs_addresses && i < ARRAY_SIZE(ADDRESS_BITS); i++) {
		uint64_t plain = address & ((UINT64_C(1) << ADDRESS_BITS[i]) - 1);
		if (address_space_find(walk->space, plain))
			return plain;
	}
	return address;
}

static inline bool add_return(struct walk *walk, uint64_t address, bool may_skip_frame)
{
	return add_call(walk, without_signature(walk, address) - 1, may_skip_frame);
}

/* 0 beyond the end. */
static uint64_t word_at(const struct cursor *words, uint64_t offset)
{
	bool is_inside = offset < words->left && words->left - offset >= sizeof(uint64_t);
	return is_inside ? load_u64(words->at + offset, words->is_swapped) : 0;
}

static inline uint64_t register_value(const struct walk *walk, unsigned number)
{
	const struct sample_registers *recorded = &walk->record->parts.user_registers;
	if (number == NO_REGISTER || !(recorded->mask >> number & 1))
		return 0;
	const struct cursor values = part_of(walk, recorded->values);
	size_t before = count_bits(recorded->mask & ((UINT64_C(1) << number) - 1));
	return word_at(&values, before * sizeof(uint64_t));
}

static struct registers read_registers(const struct walk *walk)
{
	const struct sample_machine *numbers = walk->machine;
	return (struct registers){ register_value(walk, numbers->pc),
				   register_value(walk, numbers->stack_pointer),
				   register_value(walk, numbers->frame_pointer),
				   register_value(walk, numbers->link) };
}

struct stack_dump {
	struct cursor bytes;
	uint64_t start;
};

static uint64_t restore(const struct stack_dump *dump, struct register_rule rule, uint64_t cfa,
			uint64_t current)
{
	if (rule.kind != REGISTER_SAVED)
		return rule.kind == REGISTER_UNCHANGED ? current : 0;
	uint64_t slot = cfa + (uint64_t)rule.offset;
	/* GCC's rules still name a slot after the epilogue has popped it. */
	return slot < dump->start ? current : word_at(&dump->bytes, slot - dump->start);
}

static void unwind_stack(struct walk *walk, struct cursor bytes, struct registers now)
{
	const struct stack_dump dump = { bytes, now.stack_pointer };
	move_to(walk, now.pc);
	for (;;) {
		const struct frame_rule rule = current_rule(walk);
		uint64_t base =
			rule.base == CFA_FROM_FRAME_POINTER ? now.frame_pointer : now.stack_pointer;
		uint64_t cfa = base + (uint64_t)rule.offset;
		if (rule.base == CFA_UNKNOWN || !base || cfa < now.stack_pointer)
			return;
		now = (struct registers){
			.pc = restore(&dump, rule.return_address, cfa, now.link),
			.stack_pointer = cfa,
			.frame_pointer = restore(&dump, rule.frame_pointer, cfa, now.frame_pointer),
		};
		if (!now.pc || !add_return(walk, now.pc, false))
			return;
	}
}

static void follow_branches(struct walk *walk, struct cursor branches)
{
	for (struct branch call; perf_sample_next_branch(&branches, &call);)
		if (!add_call(walk, call.from, false))
			return;
}

/* Markers divide a chain into contexts. Gives the one that is wanted, or nothing. */
static struct cursor find_context(struct cursor chain, uint64_t marker)
{
	if (word_at(&chain, 0) < PERF_CONTEXT_MAX)
		return chain;
	while (chain.left && cursor_u64(&chain) != marker)
		continue;
	return chain;
}

/* False at the end of the context. */
static bool next_address(struct cursor *chain, uint64_t *address)
{
	*address = cursor_u64(chain);
	return *address && *address < PERF_CONTEXT_MAX;
}

/* The kernel has ORC, or else frame pointers and no tail calls that would hide a gap. */
static void follow_kernel_chain(struct walk *walk, struct cursor chain)
{
	uint64_t address;
	if (!next_address(&chain, &address)) /* the interrupted instruction */
		return;
	/* Once the link register has been saved, the chain has the same return address twice. */
	if (walk->machine->has_link_in_chain &&
	    word_at(&chain, 0) == word_at(&chain, sizeof(address)))
		cursor_u64(&chain);
	while (next_address(&chain, &address) && add_call(walk, address - 1, false))
		continue;
}

/*
 * After the link register come the return addresses of all frames on the stack. A function with a
 * frame has one of them, which is stale until it has saved the link register there.
 */
static void follow_back_chain(struct walk *walk, struct cursor chain)
{
	uint64_t address;
	if (!next_address(&chain, &address))
		return;
	move_to(walk, address);
	const struct frame_rule rule = current_rule(walk);
	uint64_t first = cursor_u64(&chain);
	if (rule.link == FRAME_LINKED) {
		uint64_t saved = cursor_u64(&chain);
		first = rule.return_address.kind == REGISTER_UNCHANGED ? first : saved;
	}
	if (!first || !add_return(walk, first, rule.base == CFA_UNKNOWN))
		return;
	while (next_address(&chain, &address) && add_return(walk, address, false))
		continue;
}

static void follow_frame_pointers(struct walk *walk, struct cursor chain, uint64_t link)
{
	uint64_t address;
	if (!next_address(&chain, &address))
		return;
	move_to(walk, address);
	if (link && current_rule(walk).return_address.kind == REGISTER_UNCHANGED &&
	    !add_return(walk, link, false))
		return;
	while (next_address(&chain, &address) &&
	       add_return(walk, address, current_rule(walk).link != FRAME_LINKED))
		continue;
}

/* Takes the first source that gives a caller; the later ones leave out more. */
static void walk_program(struct walk *walk, const struct sample_parts *parts)
{
	const struct registers registers = read_registers(walk);
	if (parts->stack.size)
		unwind_stack(walk, part_of(walk, parts->stack), registers);
	if (!walk->count)
		follow_branches(walk, part_of(walk, parts->calls));
	if (walk->count)
		return;
	const struct cursor chain = find_context(part_of(walk, parts->chain), PERF_CONTEXT_USER);
	if (walk->machine->has_link_in_chain)
		follow_back_chain(walk, chain);
	else
		follow_frame_pointers(walk, chain, registers.link);
}

static void walk_kernel(struct walk *walk, const struct sample_parts *parts)
{
	follow_kernel_chain(walk, find_context(part_of(walk, parts->chain), PERF_CONTEXT_KERNEL));
	if (!walk->count)
		follow_branches(walk, part_of(walk, parts->calls));
}

/* A file that was cut short names no machine, but the highest link register tells them apart. */
static const struct sample_machine *machine_of(enum machine machine,
					       const struct sample_parts *parts)
{
	if (machine != MACHINE_UNKNOWN && machine != MACHINE_OTHER)
		return &MACHINES[machine];
	const struct sample_machine *each = &MACHINES[ARRAY_SIZE(MACHINES) - 1];
	while (each->link != NO_REGISTER && !(parts->user_registers.mask >> each->link & 1))
		each--;
	return each;
}

caller_number perf_callers_of(struct frame_rules *rules, const struct address_space *space,
			      const struct timed_entry *entry)
{
	const struct sample_parts *parts = &entry->record->parts;
	struct caller callers[MAX_CALLERS];
	struct walk walk = { rules,
			     space,
			     entry->record,
			     entry->time,
			     .callers = callers,
			     .machine = machine_of(rules->header->machine, parts) };
	if (!move_to(&walk, entry->ip))
		return 0;
	if (record_mode(entry->misc) == PERF_RECORD_MISC_USER)
		walk_program(&walk, parts);
	else if (record_mode(entry->misc) == PERF_RECORD_MISC_KERNEL)
		walk_kernel(&walk, parts);
	return hit_table_chain(&rules->header->files->tally->hits, walk.callers, walk.count);
}
