#include "flow/resolve/vicinity.h"

#include "base/memory.h"
#include "flow/infer/weights.h"
#include "flow/resolve/words.h"
#include "types/globals.h"
#include "types/signature.h"

/* A source file's functions lie together, and most files have fewer than this. */
enum { MAX_NEIGHBOURS = 40, CLOSE_NEIGHBOURS = 6 };
/* A word that more records have in their names, such as "info", says nothing. */
enum { MAX_NAMESAKES = 100, FEW_NAMESAKES = 12 };

static void add_record(struct vicinity *vicinity, struct source_type *record, int odds)
{
	if (!source_type_is_record(record) || record->is_incomplete)
		return;
	uint64_t key = (uintptr_t)record->unaliased, known = map_get(&vicinity->odds, key);
	if (!known)
		vector_push(&vicinity->records, record);
	map_put(&vicinity->odds, key, MAX(known, (uint64_t)odds));
}

static void add_target(struct vicinity *vicinity, struct source_type *type, int odds)
{
	type = source_type_element(type);
	if (type->kind == SOURCE_POINTER)
		add_record(vicinity, source_type_target(type), odds);
}

static void add_signature(struct vicinity *vicinity, struct source_type *function, int odds)
{
	if (!function)
		return;
	const struct signature *signature = source_type_signature(function);
	add_target(vicinity, signature->result, odds);
	for (uint32_t i = 0; i < signature->parameter_count; i++)
		add_target(vicinity, signature->parameters[i].type, odds);
}

/* A clone such as foo.isra.0 has some of foo's parameters, in whichever registers. */
static struct source_type *original_of(const struct code *code, const char *name)
{
	AUTO_FREE char *plain = memory_copy_string(name);
	plain[strcspn(plain, ".")] = '\0';
	return globals_function_named(code->provider, plain);
}

static void add_neighbours(struct vicinity *vicinity, const struct code *code,
			   const struct symbol *own)
{
	size_t count;
	const struct symbol *all = binary_symbols(code->binary, &count);
	size_t middle = (size_t)(own - all), end = MIN(count, middle + MAX_NEIGHBOURS + 1);
	for (size_t i = middle - MIN(middle, MAX_NEIGHBOURS); i < end; i++)
		if (all[i].is_function)
			add_signature(vicinity, original_of(code, all[i].name),
				      i == middle ? ODDS_OWN_SIGNATURE
				      : MAX(i, middle) - MIN(i, middle) <= CLOSE_NEIGHBOURS
					      ? ODDS_CLOSE_NEIGHBOUR
					      : ODDS_NEIGHBOUR);
}

static void index_words(struct vicinity *vicinity, struct type_provider *provider)
{
	CLEANUP(vector_deinit) source_type_vector all = { 0 };
	provider->operations->list_records_by_size(provider, 1, SOURCE_MAX_SIZE, &all);
	vector_for_each(record, &all) {
		const char *name = (*record)->name ?: "";
		for (uint64_t word; (word = words_next(&name));)
			vector_push(&vicinity->namesakes, (struct namesake){ word, *record });
	}
	vector_sort_by_key(&vicinity->namesakes);
}

/* A file's private structs are in no signature, but they are named as its functions are. */
static void add_namesakes(struct vicinity *vicinity, const char *name)
{
	const struct namesake *all = vicinity->namesakes.items;
	for (uint64_t word; (word = words_next(&name));) {
		size_t first =
			sorted_count_up_to(all, vicinity->namesakes.count, sizeof(*all), word - 1);
		size_t end = sorted_count_up_to(all, vicinity->namesakes.count, sizeof(*all), word);
		for (size_t i = first; i < end && end - first <= MAX_NAMESAKES; i++)
			add_record(vicinity, all[i].record,
				   end - first <= FEW_NAMESAKES ? ODDS_RARE_NAMESAKE
								: ODDS_NAMESAKE);
	}
}

void vicinity_find(struct vicinity *vicinity, const struct inference *inference)
{
	const struct code *code = &inference->code;
	const struct symbol *own = binary_symbol_at(code->binary, code->info.entry);
	vicinity->records.count = 0;
	map_clear(&vicinity->odds);
	vicinity->function_name = own->name;
	add_neighbours(vicinity, code, own);
	vector_for_each(branch, &code->branches)
		if (branch->callee_name)
			add_signature(vicinity,
				      branch->callee ?: original_of(code, branch->callee_name),
				      ODDS_IN_USE);
	vector_for_each(value, &inference->claims.of_values)
		if (value->definition.kind == CLAIM_POINTER)
			add_record(vicinity, value->definition.type, ODDS_IN_USE);
	for (size_t i = 0, direct = vicinity->records.count; i < direct; i++) {
		struct source_type *record = vicinity->records.items[i];
		uint32_t count;
		struct source_field *fields = source_type_fields(record, &count);
		for (uint32_t j = 0; j < count; j++)
			add_target(vicinity, source_field_type(record, &fields[j]), ODDS_TARGET);
	}
	if (!vicinity->namesakes.count)
		index_words(vicinity, code->provider);
	add_namesakes(vicinity, own->name);
}

void vicinity_deinit(struct vicinity *vicinity)
{
	vector_deinit(&vicinity->records);
	map_deinit(&vicinity->odds);
	vector_deinit(&vicinity->namesakes);
}

int vicinity_odds_of_name(const struct source_type *record, const char *name)
{
	int shared = 0, others = 0;
	const char *own = record->name ?: "";
	for (uint64_t word; (word = words_next(&own));)
		if (words_include(name, word))
			shared++;
		else
			others += !words_include("struct_t", word);
	return shared * ODDS_PER_WORD + (shared && !others ? ODDS_WHOLE_NAME : 0);
}

int vicinity_odds(const struct vicinity *vicinity, const struct source_type *record)
{
	return (int)map_get(&vicinity->odds, (uintptr_t)record->unaliased) +
	       vicinity_odds_of_name(record, vicinity->function_name);
}
