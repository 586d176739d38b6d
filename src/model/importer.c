#include "model/importer.h"

#include "base/memory.h"

static string_id import_string(struct importer *importer, string_id id)
{
	if (!importer->string_ids[id])
		importer->string_ids[id] = string_table_intern(
			&importer->table->strings, type_table_text(importer->source, id));
	return importer->string_ids[id];
}

static type_id copy_type(struct importer *importer, type_id id)
{
	struct type type = *type_table_type(importer->source, id);
	AUTO_FREE struct member *members = ALLOCATE(struct member, type.member_count);
	for (uint32_t i = 0; i < type.member_count; i++) {
		struct member member = type_table_members(importer->source, id)[i];
		member.name = importer_string(importer, member.name);
		member.prefix = importer_string(importer, member.prefix);
		member.suffix = importer_string(importer, member.suffix);
		member.record = importer_type(importer, member.record);
		members[i] = member;
	}
	type.default_arguments = 0;
	type.name = importer_string(importer, type.name);
	return type_table_append(importer->table, type, members);
}

static type_id import_type(struct importer *importer, type_id id)
{
	if (!importer->type_ids[id]) {
		uint64_t identity = type_table_type(importer->source, id)->identity;
		importer->type_ids[id] = (type_id)map_get(&importer->table->ids, identity)
						 ?: copy_type(importer, id);
	}
	return importer->type_ids[id];
}

void importer_init(struct importer *importer, struct type_table *table,
		   const struct type_table *source)
{
	*importer = (struct importer){
		.table = table,
		.string_ids = ALLOCATE(string_id, source->strings.strings.count + 1),
		.type_ids = ALLOCATE(type_id, source->types.count + 1),
		.import_string = import_string,
		.import_type = import_type,
		.source = source,
	};
	map_reserve(&table->strings.ids, source->strings.ids.count);
}

void importer_deinit(struct importer *importer)
{
	free(importer->string_ids);
	free(importer->type_ids);
}
