#include "btf/provider.h"

#include "base/memory.h"
#include "btf/declaration.h"
#include "btf/records.h"
#include "btf/symbols.h"

struct btf_source {
	struct type_source source; /* first, so that a pointer to it converts */
	const struct binary *binary;
	struct btf_graph graph;
	struct btf_index index;
	struct btf_symbols symbols;
};

static void close_reader(struct type_provider *provider)
{
	map_deinit(&btf_reader_of(provider)->types);
	type_provider_deinit(provider);
	free(provider);
}

static const struct provider_operations operations = {
	.close = close_reader,
	.read_function = btf_read_function,
	.variable_at = btf_variable_at,
	.variable_named = btf_variable_named,
	.record_named = btf_record_named,
	.function_named = btf_function_named,
	.function_of = btf_function_of,
	.record_of_typedef = btf_record_of_typedef,
	.unit_to_search = btf_unit_to_search,
	.list_records = btf_list_records,
	.list_records_by_size = btf_list_records_by_size,
	.target = btf_target,
	.fields = btf_fields,
	.field_type = btf_field_type,
	.layout_hash = btf_layout_hash,
	.signature = btf_signature,
	.first_member = btf_first_member,
	.find_members = btf_find_members,
	.write_name = btf_write_name,
	.write_declarator = btf_write_declarator,
};

static struct type_provider *open_reader(struct type_source *source)
{
	struct btf_source *btf = (struct btf_source *)source;
	struct btf_reader *reader = ALLOCATE(struct btf_reader, 1);
	*reader = (struct btf_reader){ .provider.operations = &operations,
				       .binary = btf->binary,
				       .graph = &btf->graph,
				       .index = &btf->index,
				       .symbols = &btf->symbols };
	return &reader->provider;
}

static void prepare(struct type_source *source)
{
	struct btf_source *btf = (struct btf_source *)source;
	btf_index_init(&btf->index, &btf->graph);
}

static void destroy(struct type_source *source)
{
	struct btf_source *btf = (struct btf_source *)source;
	btf_symbols_deinit(&btf->symbols);
	btf_index_deinit(&btf->index);
	btf_graph_deinit(&btf->graph);
	free(btf);
}

struct error *btf_source_create(const struct binary *binary, struct type_source **source)
{
	struct btf_source *btf = ALLOCATE(struct btf_source, 1);
	btf->source =
		(struct type_source){ .prepare = prepare, .open = open_reader, .destroy = destroy };
	btf->binary = binary;
	btf_symbols_init(&btf->symbols);
	struct error *error = btf_graph_init(&btf->graph, binary);
	if (error)
		destroy(&btf->source);
	else
		*source = &btf->source;
	return error;
}
