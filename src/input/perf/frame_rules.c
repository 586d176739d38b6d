#include "input/perf/frame_rules.h"

#include "base/memory.h"
#include "binary/kept_copies.h"

/* About 8 MB of rules, and more than the addresses that a busy machine returns to. */
enum { MAX_KEPT_RULES = 1 << 18 };

static void close_tables(struct map *tables)
{
	for (size_t i = 0; i < tables->capacity; i++)
		frame_table_destroy(tables->entries[i].pointer);
	map_deinit(tables);
}

static void forget_rules(struct frame_rules *rules)
{
	map_deinit(&rules->numbers);
	map_deinit(&rules->distinct);
	vector_deinit(&rules->known);
}

void frame_rules_deinit(struct frame_rules *rules)
{
	close_tables(&rules->tables);
	map_deinit(&rules->used);
	map_deinit(&rules->missing);
	forget_rules(rules);
}

void frame_rules_prune(struct frame_rules *rules)
{
	struct map idle = rules->tables;
	rules->tables = (struct map){ 0 };
	for (size_t i = 0; i < idle.capacity; i++) {
		struct map_entry *entry = &idle.entries[i];
		if (entry->pointer && map_get(&rules->used, entry->key))
			map_put_pointer(&rules->tables, entry->key, TAKE(entry->pointer));
	}
	close_tables(&idle);
	map_deinit(&rules->used);
	if (rules->numbers.count > MAX_KEPT_RULES)
		forget_rules(rules);
}

static struct frame_table *table_of(struct frame_rules *rules, const struct mapped_file *file)
{
	struct frame_table *table = map_get_pointer(&rules->tables, file->key);
	if (table || map_get(&rules->missing, file->key))
		return table;
	struct binary_identity identity = file->identity;
	identity.machine = rules->header->machine;
	identity.kernel_release = rules->header->kernel_release;
	identity.copy_key = map_get(rules->copy_keys, file->key);
	mapped_files_identify(rules->header->files, file, &identity);
	table = frame_table_create(&identity, rules->search);
	if (table)
		map_put_pointer(&rules->tables, file->key, table);
	else
		map_put(&rules->missing, file->key, true);
	return table;
}

bool frame_rules_note_copies(struct frame_rules *rules)
{
	const struct mapped_files *files = rules->header->files;
	size_t noted = rules->copy_keys->count;
	vector_for_each(file, &files->all) {
		if (!(*file)->is_used || !map_get(&rules->missing, (*file)->key))
			continue;
		uint64_t key = files->tally->recording->binaries.items[(*file)->binary].copy_key;
		if (key && kept_copy_id(key).size)
			map_put(rules->copy_keys, (*file)->key, key);
	}
	return rules->copy_keys->count > noted;
}

/* Thousands of addresses share a few rules, which so stay in the processor's cache. */
static uint64_t number_of(struct frame_rules *rules, struct frame_rule rule)
{
	uint64_t hash = map_hash(&rule, sizeof(rule));
	if (!map_get(&rules->distinct, hash)) {
		vector_push(&rules->known, rule);
		map_put(&rules->distinct, hash, rules->known.count);
	}
	return map_get(&rules->distinct, hash);
}

struct frame_rule frame_rules_find(struct frame_rules *rules, const struct mapped_file *file,
				   uint64_t position)
{
	struct frame_table *table = table_of(rules, file);
	if (!table)
		return (struct frame_rule){ .base = CFA_UNKNOWN };
	map_put(&rules->used, file->key, true);
	struct frame_rule rule = frame_table_rule_at(table, position);
	map_put(&rules->numbers, file->key + position, number_of(rules, rule));
	return rule;
}
