#include "btf/source_type.h"

#include "types/signature.h"

/* Later parameters are far past the registers. */
enum { MAX_PARAMETERS = 64 };

static struct source_type *create(struct btf_reader *reader, btf_id id, enum source_kind kind)
{
	struct btf_node *node = &reader->graph->nodes[id];
	struct source_type *type = ARENA_NEW(&reader->provider.arena, struct source_type, 1);
	/* BTF can list one struct twice, so each is a unit, and records are compared by layout. */
	*type = (struct source_type){ .size = node->size,
				      .name = btf_graph_name(reader->graph, node->type->name_off),
				      .kind = kind,
				      .unaliased = type,
				      .provider = &reader->provider,
				      .unit = node,
				      .description = node };
	return type;
}

static struct source_type *convert_integer(struct btf_reader *reader, btf_id id)
{
	struct source_type *type = create(reader, id, SOURCE_INTEGER);
	const struct btf_type *own = btf_type_of(type);
	type->is_enum = btf_is_any_enum(own);
	type->is_signed = type->is_enum ? btf_kflag(own) : btf_int_encoding(own) & BTF_INT_SIGNED;
	return type;
}

static struct source_type *convert_typedef(struct btf_reader *reader, btf_id id)
{
	struct source_type *meaning =
		btf_source_type(reader, btf_graph_type(reader->graph, id)->type);
	if (source_type_is_record(meaning)
		    ? meaning->name != NULL
		    : meaning->kind != SOURCE_INTEGER && meaning->kind != SOURCE_FLOAT)
		return meaning;
	struct source_type *alias = create(reader, id, meaning->kind);
	alias->is_signed = meaning->is_signed;
	alias->is_enum = meaning->is_enum;
	alias->is_incomplete = meaning->is_incomplete;
	alias->unaliased = meaning->unaliased;
	return alias;
}

static struct source_type *convert_declaration(struct btf_reader *reader, btf_id id)
{
	const struct btf_type *own = btf_graph_type(reader->graph, id);
	struct source_type *type =
		create(reader, id, btf_kflag(own) ? SOURCE_UNION : SOURCE_STRUCT);
	type->is_incomplete = true;
	return type;
}

static struct source_type *convert(struct btf_reader *reader, btf_id id)
{
	const struct btf_type *own = btf_graph_type(reader->graph, id);
	if (btf_is_mod(own))
		return btf_source_type(reader, own->type);
	switch (btf_kind(own)) {
	case BTF_KIND_INT:
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return convert_integer(reader, id);
	case BTF_KIND_FLOAT:
		return create(reader, id, SOURCE_FLOAT);
	case BTF_KIND_PTR:
		return create(reader, id, SOURCE_POINTER);
	case BTF_KIND_ARRAY:
		return create(reader, id, SOURCE_ARRAY);
	case BTF_KIND_STRUCT:
		return create(reader, id, SOURCE_STRUCT);
	case BTF_KIND_UNION:
		return create(reader, id, SOURCE_UNION);
	case BTF_KIND_FWD:
		return convert_declaration(reader, id);
	case BTF_KIND_TYPEDEF:
		return convert_typedef(reader, id);
	case BTF_KIND_FUNC:
	case BTF_KIND_FUNC_PROTO:
		return create(reader, id, SOURCE_FUNCTION);
	default:
		return create(reader, BTF_VOID, SOURCE_VOID);
	}
}

struct source_type *btf_source_type(struct btf_reader *reader, btf_id id)
{
	struct source_type *type = map_get_pointer(&reader->types, id);
	if (!type)
		map_put_pointer(&reader->types, id, type = convert(reader, id));
	return type;
}

struct source_type *btf_unknown_function(struct btf_reader *reader)
{
	struct source_type *function = create(reader, BTF_VOID, SOURCE_FUNCTION);
	function->signature = ARENA_NEW(&reader->provider.arena, struct signature, 1);
	function->signature->result = btf_source_type(reader, BTF_VOID);
	return function;
}

struct source_type *btf_target(struct source_type *type)
{
	struct btf_reader *reader = btf_reader_of(type->provider);
	const struct btf_type *own = btf_type_of(type);
	if (btf_is_array(own))
		return btf_source_type(reader, btf_array(own)->type);
	struct source_type *target =
		btf_source_type(reader, btf_is_ptr(own) ? own->type : BTF_VOID);
	/* Deduplication leaves a declaration where no unit joins it to its definition. */
	btf_id definition = target->is_incomplete && target->name
				    ? btf_index_find(reader->index, BTF_RECORDS, target->name)
				    : BTF_VOID;
	return definition ? btf_source_type(reader, definition) : target;
}

struct signature *btf_signature(struct source_type *function)
{
	struct btf_reader *reader = btf_reader_of(function->provider);
	const struct btf_type *prototype = btf_type_of(function);
	if (btf_is_func(prototype))
		prototype = btf_graph_type(reader->graph, prototype->type);
	uint32_t count = MIN(btf_vlen(prototype), MAX_PARAMETERS);
	struct signature *signature = ARENA_NEW(&reader->provider.arena, struct signature, 1);
	*signature = (struct signature){
		.result = btf_source_type(reader, prototype->type),
		.parameters = ARENA_NEW(&reader->provider.arena, struct parameter, count),
		.is_defined_here = btf_is_func(btf_type_of(function)) &&
				   btf_id_of(function) >= reader->graph->first_own,
		.follows_abi = true,
	};
	/* A parameter of type void stands for `...`. */
	for (const struct btf_param *each = btf_params(prototype);
	     signature->parameter_count < count && each->type; each++)
		signature->parameters[signature->parameter_count++] =
			(struct parameter){ btf_source_type(reader, each->type),
					    btf_graph_name(reader->graph, each->name_off),
					    NO_DWARF_REGISTER, false };
	return signature;
}
