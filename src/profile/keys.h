/* The keys that a table can group samples by. */
#pragma once

#include "profile/profile.h"

enum key_id {
	KEY_TYPE,
	KEY_TYPEOFF,
	KEY_TYPECLN,
	KEY_VAR,
	KEY_SYM,
	KEY_SYMOFF,
	KEY_SRCLINE,
	KEY_OWNLINE,
	KEY_CALLER,
	KEY_DSO,
	KEY_COMM,
	KEY_PID,
	KEY_TID,
	KEY_CPU,
	KEY_CGROUP,
	KEY_OP,
	KEY_MEM,
	KEY_SNOOP,
	KEY_TLB,
	KEY_COUNT,
};

struct key_list {
	enum key_id items[KEY_COUNT];
	size_t count;
};

/* From a list such as "type,typeoff". A repeated key counts once. */
MUST_USE struct error *key_list_parse(const char *names, struct key_list *keys);
bool key_list_has(const struct key_list *keys, enum key_id key);
/* For people, `srcline` means `ownline`, unless both were asked for. */
void key_list_prefer_own_lines(struct key_list *keys);
/* Makes a profile keep what the keys need, and skip what they do not. */
void key_list_prepare(const struct key_list *keys, struct profile_options *options);

const char *key_keyword(enum key_id key);
const char *key_title(enum key_id key);
/* Appends the hit's value, which may hold any bytes. */
void key_describe(enum key_id key, const struct profile *profile, const struct profile_hit *hit,
		  struct text *text);
/* Likewise, with names as the source spells them. */
void key_show(enum key_id key, const struct profile *profile, const struct profile_hit *hit,
	      struct text *text);
/* Equal for hits that belong in one row, and the same in every run. */
uint64_t key_identify(enum key_id key, const struct profile *profile,
		      const struct profile_hit *hit);
