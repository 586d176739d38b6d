#include "base/map.h"

#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 16 };

void map_deinit(struct map *map)
{
	free(map->entries);
	*map = (struct map){ 0 };
}

static struct map_entry *entry_for(const struct map *map, uint64_t key)
{
	size_t mask = map->capacity - 1;
	size_t at = (size_t)(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15) >> 32) & mask;
	while (map->entries[at].value && map->entries[at].key != key)
		at = (at + 1) & mask;
	return &map->entries[at];
}

uint64_t map_get(const struct map *map, uint64_t key)
{
	return map->count ? entry_for(map, key)->value : 0;
}

void *map_get_pointer(const struct map *map, uint64_t key)
{
	return map->count ? entry_for(map, key)->pointer : NULL;
}

static void grow(struct map *map)
{
	struct map old = *map;
	map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
	map->entries = ALLOCATE(struct map_entry, map->capacity);
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value)
			*entry_for(map, old.entries[i].key) = old.entries[i];
	free(old.entries);
}

static void put(struct map *map, struct map_entry added)
{
	if (map->count * 2 >= map->capacity)
		grow(map);
	struct map_entry *entry = entry_for(map, added.key);
	map->count += !entry->value;
	*entry = added;
}

void map_put(struct map *map, uint64_t key, uint64_t value)
{
	put(map, (struct map_entry){ .key = key, .value = value });
}

void map_put_pointer(struct map *map, uint64_t key, void *pointer)
{
	put(map, (struct map_entry){ .key = key, .pointer = pointer });
}

uint64_t map_hash(const void *bytes, size_t size)
{
	return XXH3_64bits(bytes, size);
}

uint64_t map_hash_string(const char *string)
{
	return map_hash(string, strlen(string));
}
