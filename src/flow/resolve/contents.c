#include "flow/resolve/contents.h"

#include "flow/resolve/locate.h"
#include "flow/resolve/resolve.h"
#include "flow/resolve/survey.h"
#include "types/signature.h"

static struct claim content_of_scalar(struct source_type *type, struct source_name name)
{
	if (type->kind == SOURCE_INTEGER || type->kind == SOURCE_FLOAT)
		return (struct claim){ .kind = CLAIM_NUMBER, .type = type, .source_name = name };
	if (type->kind != SOURCE_POINTER)
		return (struct claim){ 0 };
	name.indirections = (uint8_t)MIN(name.indirections + 1, UINT8_MAX);
	return (struct claim){ .kind = CLAIM_POINTER,
			       .type = source_type_target(type),
			       .source_name = name };
}

/* A class registers its vtable with the base at its start, and has the most functions in it. */
static struct source_type *owner_of_vtable(const struct member_path *path)
{
	unsigned level = path->depth - 1U;
	while (level && path->levels[level - 1].field->role == MEMBER_BASE &&
	       !path->levels[level - 1].field->offset)
		level--;
	return path->levels[level].record;
}

static struct source_name name_of_path(const struct type_idioms *idioms,
				       const struct member_path *path, struct source_name name)
{
	for (const struct level *level = path->levels; level < path->levels + path->depth;
	     level++) {
		if (!level->field->name || level->field->role == MEMBER_BASE)
			continue;
		if (idioms->is_library_detail &&
		    idioms->is_library_detail(level->record, level->field->name)) {
			name.indirections = 0;
			break;
		}
		name = (struct source_name){ .name = level->field->name,
					     .owner = level->record->name ? level->record
									  : path->root };
	}
	return name;
}

static struct claim content_of_member(const struct type_idioms *idioms,
				      const struct member_path *path, struct source_name name)
{
	if (!path->content)
		return (struct claim){ 0 };
	if (path->depth && path->levels[path->depth - 1].field->role == MEMBER_VTABLE_POINTER)
		return (struct claim){ .kind = CLAIM_VTABLE, .type = owner_of_vtable(path) };
	struct claim claim = content_of_scalar(path->content, name_of_path(idioms, path, name));
	if (claim.kind == CLAIM_POINTER && claim.type->size == 1 && idioms->erased_target)
		claim.type = idioms->erased_target(path) ?: claim.type;
	return claim;
}

static struct claim content_of_piece(const struct inference *inference, struct source_type *type,
				     uint64_t offset, struct source_name name)
{
	if (!source_type_is_record(type) && type->kind != SOURCE_ARRAY)
		return offset ? (struct claim){ 0 } : content_of_scalar(type, name);
	struct member_path path;
	struct probe probe = { .size = sizeof(uint64_t),
			       .idioms = inference->idioms,
			       .memo = inference->search_memo };
	if (!locate_member(&path, type, offset, &probe))
		return (struct claim){ 0 };
	return content_of_member(inference->idioms, &path, name);
}

static struct claim content_of_memref(const struct inference *inference,
				      const struct memref *memref, bool *is_doubtful)
{
	struct resolution resolution;
	resolve_memref(inference, memref, &resolution);
	const struct claim *address = &resolution.claim;
	struct claim content = { 0 };
	if (resolution.reason == REASON_NONE) {
		content = content_of_member(inference->idioms, &resolution.path,
					    resolution.source_name);
		content.is_guessed = resolution.is_guessed;
	} else if (address->kind == CLAIM_VTABLE && address->offset >= 0) {
		content.type = source_type_virtual_function(address->type,
							    (uint64_t)address->offset / SLOT_SIZE);
		content.kind = content.type ? CLAIM_POINTER : CLAIM_NONE;
		content.is_guessed = address->is_guessed;
	}
	*is_doubtful = resolution.is_doubtful;
	return content;
}

const struct resolver contents_resolver = { content_of_memref, content_of_piece, survey_globals,
					    survey_value };
