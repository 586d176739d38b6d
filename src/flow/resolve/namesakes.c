#include "flow/resolve/namesakes.h"

#include "flow/resolve/words.h"

/* A word in the names of a third of a family, as "object" or "state", tells none of them apart. */
enum { COMMON_SHARE = 3 };

static bool is_common(const struct namesakes *names, uint64_t word)
{
	return map_get(&names->uses, word) * COMMON_SHARE > names->family_size;
}

/* A name starts with its subject: PyObject_CallMethod() returns no PyMethodObject. */
static void add_name(struct namesakes *names, const char *text)
{
	const char *rest = text ?: "";
	uint64_t subject = words_next(&rest);
	while (subject && is_common(names, subject))
		subject = words_next(&rest);
	if (subject && map_get(&names->uses, subject) && names->count < MAX_POINTER_NAMES)
		names->items[names->count++] = (struct pointer_name){ text, subject };
}

/* The innermost inlined function around an instruction, if it takes no record but a base. */
static const char *accessor_at(const struct code *code, struct source_type *base, position at)
{
	const struct mention *innermost = NULL;
	bool is_alone = false;
	vector_for_each(mention, &code->info.mentions) {
		if ((innermost && mention->depth < innermost->depth) || !mention->function ||
		    !mention_covers(&code->info, mention, code->instructions.items[at].address))
			continue;
		is_alone = !innermost || mention->depth > innermost->depth;
		innermost = mention;
	}
	return is_alone && innermost->depth && innermost->record->unaliased == base->unaliased
		       ? innermost->function
		       : NULL;
}

static bool are_on_one_path(const struct inference *inference, position left, position right)
{
	return cfg_dominates(&inference->cfg, left, right) ||
	       cfg_dominates(&inference->cfg, right, left);
}

static void add_other_accessors(struct namesakes *names, const struct inference *inference,
				const struct memref *memref, struct source_type *base)
{
	const struct footprints *footprints = &inference->footprints;
	for (uint32_t number = footprints->first_accesses.items[memref->address.value]; number;) {
		const struct footprint_access *other = &footprints->accesses.items[number - 1];
		if (other->at != memref->at)
			add_name(names, accessor_at(&inference->code, base, other->at));
		number = other->next;
	}
}

/* The functions that return the pointer or take it first, of which this one may be one. */
static void add_functions(struct namesakes *names, const struct inference *inference,
			  const struct memref *memref)
{
	const struct code *code = &inference->code;
	const struct reaching *reaching = &inference->ssa.reaching;
	value_id pointer = memref->address.value;
	register_id first = code->convention->integer_arguments.ids[0];
	if (reaching->entry[first].value == pointer)
		add_name(names, code->info.function->name);
	/* A call overwrites the register, so it comes just before the next definition. */
	const struct def *def = reaching_def_at(reaching, first, 0),
			 *end = reaching_end(reaching, first);
	for (; def + 1 < end; def++) {
		if (def->term.value != pointer || def[1].at == def->at)
			continue;
		position call = def[1].at - 1;
		const char *callee = code->branches.items[call].callee_name;
		if (callee && are_on_one_path(inference, call, memref->at))
			add_name(names, callee);
	}
}

void namesakes_find(struct namesakes *names, const struct inference *inference,
		    const struct memref *memref, const struct candidates *known,
		    struct source_type *base)
{
	const struct container *family =
		containers_of(inference->code.provider, base, false, &names->family_size);
	for (size_t i = 0; i < names->family_size; i++) {
		const char *name = family[i].record->name ?: "";
		for (uint64_t word; (word = words_next(&name));)
			map_put(&names->uses, word, map_get(&names->uses, word) + 1);
	}

	/* The accessor around this access outranks the rest: any_find_slice() in CPython. */
	add_name(names, accessor_at(&inference->code, base, memref->at));
	if (names->count)
		return;
	add_other_accessors(names, inference, memref, base);
	add_functions(names, inference, memref);
	vector_for_each(each, known)
		if (each->distance <= DISTANCE_EARLIER && each->claim.kind == CLAIM_POINTER &&
		    each->claim.type->unaliased == base->unaliased)
			add_name(names, each->claim.source_name.name);
}

void namesakes_deinit(struct namesakes *names)
{
	map_deinit(&names->uses);
}

static bool is_named_in(const struct namesakes *names, const char *record,
			const struct pointer_name *name)
{
	if (!words_include(record, name->subject))
		return false;
	for (uint64_t word; (word = words_next(&record));)
		if (!is_common(names, word) && !words_include(name->text, word))
			return false;
	return true;
}

bool namesakes_include(const struct namesakes *names, const struct source_type *extension)
{
	vector_for_each(name, names)
		if (is_named_in(names, extension->name ?: "", name))
			return true;
	return false;
}
