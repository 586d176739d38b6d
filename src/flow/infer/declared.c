#include "flow/infer/declared.h"

#include <ctype.h>

#include "base/text.h"

static struct claim declared_by_scalar(struct source_type *type, struct provenance holder)
{
	if (type->kind == SOURCE_INTEGER || type->kind == SOURCE_FLOAT)
		return (struct claim){ .kind = CLAIM_NUMBER, .type = type, .provenance = holder };
	if (type->kind != SOURCE_POINTER)
		return (struct claim){ 0 };
	holder.indirections = (uint8_t)MIN(holder.indirections + 1, UINT8_MAX);
	return (struct claim){ .kind = CLAIM_POINTER,
			       .type = source_type_target(type),
			       .provenance = holder };
}

/* A class shares its vtable with the base at its start, and has the most functions in it. */
static struct source_type *owner_of_vtable(const struct member_path *path)
{
	unsigned level = path->depth - 1U;
	while (level && path->levels[level - 1].field->role == MEMBER_BASE &&
	       !path->levels[level - 1].field->offset)
		level--;
	return path->levels[level].record;
}

/* Rust's Vec keeps a pointer to bytes, and names the elements' type only as an argument. */
static struct source_type *element_of_raw_vector(const struct member_path *path)
{
	for (unsigned i = path->depth; i--;) {
		struct source_type *record = path->levels[i].record;
		if (record->language == LANGUAGE_RUST && record->name &&
		    text_starts_with(record->name, "RawVec<"))
			return source_type_argument(record);
	}
	return NULL;
}

/* The insides of a standard container or smart pointer, whose names tell users nothing. */
static bool is_library_detail(const struct level *level)
{
	static const char *const rust_wrappers[] = { "&",	 "*",	    "Vec<", "RawVec",
						     "NonNull<", "Unique<", "Box<", "Option<",
						     "Iter<",	 "IterMut<" };
	const char *name = level->field->name;
	if (level->record->language == LANGUAGE_CXX)
		return name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
	for (size_t i = 0;
	     level->record->language == LANGUAGE_RUST && i < ARRAY_SIZE(rust_wrappers); i++)
		if (text_starts_with(level->record->name ?: "", rust_wrappers[i]))
			return true;
	return false;
}

static struct provenance provenance_of_path(const struct member_path *path,
					    struct provenance holder)
{
	for (const struct level *level = path->levels; level < path->levels + path->depth;
	     level++) {
		if (!level->field->name || level->field->role == MEMBER_BASE)
			continue;
		if (is_library_detail(level)) {
			holder.indirections = 0;
			break;
		}
		holder = (struct provenance){ .name = level->field->name,
					      .owner = level->record->name ? level->record
									   : path->root };
	}
	return holder;
}

struct claim declared_by_member(const struct member_path *path, struct provenance holder)
{
	if (!path->content)
		return (struct claim){ 0 };
	if (path->depth && path->levels[path->depth - 1].field->role == MEMBER_VTABLE_POINTER)
		return (struct claim){ .kind = CLAIM_VTABLE, .type = owner_of_vtable(path) };
	struct claim claim = declared_by_scalar(path->content, provenance_of_path(path, holder));
	if (claim.kind == CLAIM_POINTER && claim.type->size == 1)
		claim.type = element_of_raw_vector(path) ?: claim.type;
	return claim;
}

struct claim declared_by_piece(struct source_type *type, uint64_t offset, struct provenance holder)
{
	if (!source_type_is_record(type) && type->kind != SOURCE_ARRAY)
		return offset ? (struct claim){ 0 } : declared_by_scalar(type, holder);
	struct member_path path;
	if (!member_path_locate(&path, type, offset, &(struct probe){ .size = sizeof(uint64_t) }))
		return (struct claim){ 0 };
	return declared_by_member(&path, holder);
}
