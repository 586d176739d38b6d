/*
 * A hash map from 64-bit keys to non-zero 64-bit values. A zeroed map is empty. For a wider key,
 * hash it with map_hash() or map_mix(): at 64 bits a collision is not to be expected.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct map_entry {
	uint64_t key;
	union {
		uint64_t value; /* 0 in a free entry */
		void *pointer;
	};
};

struct map {
	struct map_entry *entries;
	size_t count, capacity;
};

void map_deinit(struct map *map);
/* Empties a map that will be filled again to about the same size. */
void map_clear(struct map *map);
/* Makes room for this many keys in all. */
void map_reserve(struct map *map, size_t count);

/* The key's entry, or the free one where it would go. The map must have room. */
static inline struct map_entry *map_entry_for(const struct map *map, uint64_t key)
{
	size_t mask = map->capacity - 1;
	size_t at = (size_t)(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15) >> 32) & mask;
	while (map->entries[at].value && map->entries[at].key != key)
		at = (at + 1) & mask;
	return &map->entries[at];
}

/* 0 or null if the key is absent. */
static inline uint64_t map_get(const struct map *map, uint64_t key)
{
	return map->count ? map_entry_for(map, key)->value : 0;
}

static inline void *map_get_pointer(const struct map *map, uint64_t key)
{
	return map->count ? map_entry_for(map, key)->pointer : NULL;
}

/* Adds the key, or replaces its value. */
void map_put(struct map *map, uint64_t key, uint64_t value);
void map_put_pointer(struct map *map, uint64_t key, void *pointer);

uint64_t map_hash(const void *bytes, size_t size);
uint64_t map_hash_string(const char *string);
/* Folds one more value into a hash. */
static inline uint64_t map_mix(uint64_t hash, uint64_t value)
{
	/* Each step can be undone, so values that differ give hashes that differ. */
	uint64_t mixed = (hash * 0x9e3779b97f4a7c15 ^ hash >> 29) + value + 1;
	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}
