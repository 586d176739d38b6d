/* The members of BTF's structs and unions, and the searches among them. See types/provider.h. */
#pragma once

#include "btf/source_type.h"

struct source_field *btf_fields(struct source_type *record, uint32_t *count);
struct source_type *btf_field_type(struct source_type *record, struct source_field *field);
uint64_t btf_layout_hash(struct source_type *record);

struct source_type *btf_record_named(struct type_provider *provider, const char *name);
struct source_type *btf_record_of_typedef(struct type_provider *provider, uint64_t address,
					  const char *name);

const void *btf_unit_to_search(struct type_provider *provider, struct source_type *part);
void btf_list_records(struct type_provider *provider, const void *unit, uint64_t size,
		      source_type_vector *records);
void btf_list_records_by_size(struct type_provider *provider, uint64_t least, uint64_t most,
			      source_type_vector *records);
struct source_type *btf_first_member(struct source_type *record);
void btf_find_members(struct source_type *record, const struct source_type *type,
		      member_offsets *offsets);
