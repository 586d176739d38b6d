#include "advice/sharing/subjects.h"

#include "advice/basic_block.h"
#include "advice/records.h"
#include "model/locks.h"
#include "profile/sites.h"

/* In instructions: from the load of `x += y` to its store. */
enum { UPDATE_REACH = 8 };
#define OPEN_SLACK (UINT64_C(1) << 32)

void subjects_deinit(struct subjects *subjects)
{
	vector_deinit(&subjects->list);
	vector_deinit(&subjects->accessors);
	map_deinit(&subjects->subject_numbers);
	map_deinit(&subjects->accessor_numbers);
}

static bool expressions_agree(const struct address_expression *a,
			      const struct address_expression *b)
{
	return a->form == b->form && a->displacement == b->displacement && a->base == b->base &&
	       a->index == b->index && a->scale == b->scale;
}

/* An update in several instructions waits in its load, so its store is hardly ever sampled. */
static bool is_written(const struct profile_site *site)
{
	const struct access *access = site->access;
	if (!access || !site->function || !site->instruction || (access->kind & ACCESS_WRITE))
		return access && (access->kind & ACCESS_WRITE);
	/* Neighbouring accesses have no owner, so compare them with the unowned access. */
	access = function_facts_access(site->function, site->instruction) ?: access;
	struct basic_block block =
		basic_block_around(site->function, site->instruction, UPDATE_REACH);
	for (const struct instruction_facts *next = site->instruction; next < block.end; next++) {
		const struct access *later = function_facts_access(site->function, next);
		if (later && later->address.is_overwritten)
			return false;
		if (later && (later->kind & ACCESS_WRITE) && later->type == access->type &&
		    later->variable == access->variable &&
		    expressions_agree(&later->address, &access->address))
			return true;
	}
	return false;
}

/* The outermost lock around an access that has an owner, or that Go has inlined; or null. */
static const struct member_node *owned_lock(const struct profile_site *site)
{
	bool is_go = site->function && site->function->language == LANGUAGE_GO;
	if (!site->type || !(site->call_count || is_go))
		return NULL;
	const struct member_node *lock = NULL, *node = site->node;
	do {
		if (node->member.record &&
		    record_is_lock(site->type->members.table, node->member.record))
			lock = node;
	} while ((node = node->parent));
	return lock;
}

/* Users know `count`, not the `count.__atomic_base._M_i` inside their std::atomic. */
static const struct member_node *outside_wrappers(const struct profile_site *site)
{
	const struct type_table *table = site->type->members.table;
	const struct member_node *node = owned_lock(site) ?: site->node;
	while (node->parent && !node->member.is_array &&
	       record_is_standard(table, node->parent->member.record) &&
	       type_table_type(table, node->parent->member.record)->size == node->member.size)
		node = node->parent;
	return node;
}

static void append_subject_name(const struct profile_site *site, const struct member_node *node,
				struct text *name)
{
	if (node->parent) {
		member_node_path(&site->type->members, node, name);
		text_append(name, node->member.is_array ? "[]" : "");
	} else {
		text_append(name, node == site->node ? site->type->variable
						     : site_text(site, site->access->variable));
	}
}

static uint32_t subject_of(struct subjects *subjects, const struct profile_site *site)
{
	AUTO_TEXT name = { 0 };
	const void *place = site->function ? (const void *)site->function : site->binary;
	const struct member_node *named = NULL;
	if (site->type && site->access) {
		place = named = outside_wrappers(site);
		append_subject_name(site, named, &name);
	}
	uint64_t key = map_mix((uintptr_t)place, map_hash_string(text_string(&name)));
	uint64_t number = map_get(&subjects->subject_numbers, key);
	if (number)
		return (uint32_t)number - 1;
	struct subject subject = {
		.site = site,
		.name = arena_copy_text(subjects->arena, text_string(&name), name.length),
		.node = named,
		.is_lock = owned_lock(site) != NULL,
	};
	for (const struct member_node *node = site->node; node; node = node->parent) {
		const struct member *member = &node->member;
		if (!member->is_array)
			continue;
		subject.array = node;
		subject.slack += member->size > member->unit_size ? member->size - member->unit_size
								  : OPEN_SLACK;
	}
	vector_push(&subjects->list, subject);
	map_put(&subjects->subject_numbers, key, subjects->list.count);
	return (uint32_t)subjects->list.count - 1;
}

uint32_t subjects_accessor(struct subjects *subjects, const struct profile_site *site)
{
	uint64_t number = map_get(&subjects->accessor_numbers, (uintptr_t)site);
	if (number)
		return (uint32_t)number - 1;
	vector_push(&subjects->accessors,
		    (struct accessor){ site, subject_of(subjects, site), is_written(site) });
	map_put(&subjects->accessor_numbers, (uintptr_t)site, subjects->accessors.count);
	return (uint32_t)subjects->accessors.count - 1;
}
