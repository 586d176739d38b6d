/*
 * The one interface to a format of debug information. A provider fills plain structs on need, and
 * this room's other files cache them and do all that holds for any format.
 *
 * To add a format, embed a type_source and a type_provider in structs of its own, fill in
 * provider_operations as dwarf/debug_info.c does, and choose it in analysis/load.c.
 */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"
#include "binary/binary.h"
#include "model/definition.h"
#include "model/lines.h"
#include "model/types.h"

struct copy_rules;
struct declarator;
struct function_info;
struct global;
struct signature;
struct source_field;
struct source_type;

/* A binary's debug information, with the indexes that its providers share. Thread-safe. */
struct type_source {
	/* Builds the first index. It is called once, before open(). */
	void (*prepare)(struct type_source *source);
	struct type_provider *(*open)(struct type_source *source);
	void (*destroy)(struct type_source *source);
	/*
	 * Empty until a provider has read every unit for it. The cache keeps it, and fills it in
	 * before open().
	 */
	definition_vector record_definitions;
};

/* One thread's reader of a type_source. Without debug information it finds nothing. */
struct type_provider {
	const struct provider_operations *operations;
	struct arena arena;    /* holds the source types and their parts */
	struct map containers; /* the lists of containers_of(), which lie in the arena */
	struct map exported;   /* a height and a type id, by content_hash() */
};

typedef VECTOR(struct source_type *) source_type_vector;
typedef VECTOR(uint64_t) member_offsets;

struct code_range {
	uint64_t start, end;
};

typedef VECTOR(struct code_range) code_range_vector;

struct provider_operations {
	/* Every format has these. */

	void (*close)(struct type_provider *provider);
	/* See function_info.h. The function's unit becomes the current one. */
	bool (*read_function)(struct type_provider *provider, uint64_t address,
			      struct function_info *info);

	/* See globals.h. */
	bool (*variable_at)(struct type_provider *provider, uint64_t address,
			    struct global *global);
	bool (*variable_named)(struct type_provider *provider, const char *name,
			       struct global *global);
	struct source_type *(*record_named)(struct type_provider *provider, const char *name);
	struct source_type *(*function_named)(struct type_provider *provider, const char *name);
	/*
	 * The record that a typedef is, or points to, as the function at the address sees it; or
	 * null. The typedef's scope may be left out of its name.
	 */
	struct source_type *(*record_of_typedef)(struct type_provider *provider, uint64_t address,
						 const char *name);
	/* Lists the unit's records that are larger than `size` and that code can name. */
	void (*list_records)(struct type_provider *provider, const void *unit, uint64_t size,
			     source_type_vector *records);

	/* The parts of a type. Each is asked for once. See source_type.h and signature.h. */
	struct source_type *(*target)(struct source_type *type);
	struct source_field *(*fields)(struct source_type *record, uint32_t *count);
	struct source_type *(*field_type)(struct source_type *record, struct source_field *field);
	struct signature *(*signature)(struct source_type *function);
	/* These two read less than fields() does, since containers.c asks them of a whole unit. */
	struct source_type *(*first_member)(struct source_type *record); /* or null */
	void (*find_members)(struct source_type *record, const struct source_type *type,
			     member_offsets *offsets);

	/*
	 * These need the typedefs and qualifiers that source types drop. write_name() returns the
	 * language that it wrote in.
	 */
	enum language (*write_name)(struct source_type *type, struct text *name);
	/* Optional: how many of a class template's last arguments are its defaults. */
	uint8_t (*default_arguments)(struct source_type *record);
	void (*write_declarator)(struct source_type *record, struct source_field *field,
				 struct declarator *declarator);

	/* The rest may be null. First, for a format that describes each unit by itself. */

	/* Names the unit that covers the address, or 0. A unit's functions read fastest in turn. */
	uint64_t (*unit_key)(struct type_provider *provider, uint64_t address);
	/* Lists the code of each function in the current unit. */
	void (*list_unit_code)(struct type_provider *provider, code_range_vector *ranges);
	/* The unit in which list_records() is to look for the containers of `part`. */
	const void *(*unit_to_search)(struct type_provider *provider, struct source_type *part);
	/* Tells two records of one name apart. Asked only of records whose `unit` differs. */
	uint64_t (*layout_hash)(struct source_type *record);
	/* Equal only for types that export alike, in whichever unit; 0 if there is no such hash. */
	uint64_t (*content_hash)(struct source_type *type);
	/* Tells static functions of one name apart, which function_named() cannot. */
	struct source_type *(*function_of)(struct type_provider *provider,
					   const struct symbol *symbol);

	/* For what a format may not record. */

	/* As read_function(); see function_info_read_folded(). */
	bool (*read_folded_function)(struct type_provider *provider, const struct symbol *symbol,
				     struct function_info *info);
	/* A function that no unit covers gets no rows. Line 0 marks code that has no line. */
	void (*read_lines)(struct type_provider *provider, const struct symbol *function,
			   struct string_table *strings, struct function_lines *lines);
	const char *(*declaring_file)(struct source_type *record); /* or null */
	bool (*thread_variable_at)(struct type_provider *provider, uint64_t offset,
				   struct global *global);
	/* A field's alignment after its type's typedefs and qualifiers. `size` is an element's. */
	uint32_t (*declared_alignment)(struct source_field *field, uint64_t size, uint32_t natural);

	/* Needed where functions lack variables. The types must last as long as the provider. */
	void (*list_records_by_size)(struct type_provider *provider, uint64_t least, uint64_t most,
				     source_type_vector *records);

	/* For what C lacks. The first two give null if the record itself declares none. */

	struct source_type *(*type_argument)(struct source_type *record);
	struct source_type *(*virtual_function)(struct source_type *record, uint64_t slot);
	/* See globals.h. */
	struct source_type *(*type_described_at)(struct type_provider *provider, uint64_t address);
	struct copy_rules (*copy_rules)(struct source_type *record); /* asked only of C++ */
};

/* Calls an operation that may be null, or else gives `otherwise`. */
#define PROVIDER_ASK(provider, operation, otherwise, ...)                                   \
	((provider)->operations->operation ? (provider)->operations->operation(__VA_ARGS__) \
					   : (otherwise))

/* Ends all source types. A provider may do so whenever the current unit changes. */
static inline void type_provider_forget_types(struct type_provider *provider)
{
	map_deinit(&provider->containers);
	arena_deinit(&provider->arena);
}

static inline void type_provider_deinit(struct type_provider *provider)
{
	type_provider_forget_types(provider);
	map_deinit(&provider->exported);
}
