#include "base/map.h"

#include <string.h>
#include <xxhash.h>

#include "base/heap.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 16, KEPT_CAPACITY = 256 };

void map_deinit(struct map *map)
{
	free(map->entries);
	*map = (struct map){ 0 };
}

void map_clear(struct map *map)
{
	if (map->capacity > KEPT_CAPACITY && map->count * 16 < map->capacity)
		map_deinit(map);
	if (map->count)
		memset(map->entries, 0, map->capacity * sizeof(*map->entries));
	map->count = 0;
}

void map_reserve(struct map *map, size_t count)
{
	struct map old = *map;
	if (count * 2 <= old.capacity)
		return;
	for (map->capacity = MAX(old.capacity, FIRST_CAPACITY); map->capacity < count * 2;)
		map->capacity *= 2;
	/* A page from calloc() would fault twice: when it is probed, and when it is written. */
	map->entries = memory_resize(NULL, map->capacity, sizeof(*map->entries));
	heap_prefer_huge_pages(map->entries, map->capacity * sizeof(*map->entries));
	memset(map->entries, 0, map->capacity * sizeof(*map->entries));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.entries[i].value)
			*map_entry_for(map, old.entries[i].key) = old.entries[i];
	free(old.entries);
}

static void put(struct map *map, struct map_entry added)
{
	map_reserve(map, map->count + 1);
	struct map_entry *entry = map_entry_for(map, added.key);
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
