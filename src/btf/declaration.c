#include "btf/declaration.h"

#include <inttypes.h>

#include "types/declarator.h"

/* Function types can nest so that the text doubles at each level, and pointers can form a cycle. */
enum { MAX_TYPES_IN_DECLARATOR = 512 };

struct writer {
	const struct btf_graph *graph;
	unsigned types_left;
};

static void write_type(struct writer *writer, btf_id id, struct declarator *out);

static void append_type(struct writer *writer, btf_id id, struct text *text)
{
	CLEANUP(declarator_deinit) struct declarator declarator = { 0 };
	write_type(writer, id, &declarator);
	text_append(text, text_string(&declarator.prefix));
	text_append(text, text_string(&declarator.suffix));
}

static const char *keyword_of(const struct btf_type *type)
{
	if (btf_is_any_enum(type))
		return "enum";
	if (btf_is_union(type) || (btf_is_fwd(type) && btf_kflag(type)))
		return "union";
	return btf_is_struct(type) || btf_is_fwd(type) ? "struct" : NULL;
}

static void append_name(const struct btf_graph *graph, const struct btf_type *type,
			struct text *text)
{
	if (keyword_of(type))
		text_append_format(text, "%s ", keyword_of(type));
	text_append(text, btf_graph_name(graph, type->name_off) ?: "(anonymous)");
}

static void append_anonymous_enum(const struct btf_graph *graph, const struct btf_type *type,
				  struct text *text)
{
	text_append(text, type->size < sizeof(int) ? "enum __attribute__((packed))" : "enum");
	uint64_t expected = 0;
	for (unsigned i = 0; i < btf_vlen(type); i++) {
		bool is_wide = btf_is_enum64(type);
		uint32_t name = is_wide ? btf_enum64(type)[i].name_off : btf_enum(type)[i].name_off;
		int64_t value = is_wide ? (int64_t)btf_enum64_value(&btf_enum64(type)[i])
					: btf_enum(type)[i].val;
		text_append_format(text, "%s%s", i ? ", " : " { ",
				   btf_graph_name(graph, name) ?: "");
		if ((uint64_t)value != expected)
			text_append_format(text, " = %" PRId64, value);
		expected = (uint64_t)value + 1;
	}
	text_append(text, btf_vlen(type) ? " }" : "");
}

static void write_named(const struct btf_graph *graph, const struct btf_type *type,
			struct declarator *out)
{
	if (type->name_off || !keyword_of(type)) {
		append_name(graph, type, &out->prefix);
	} else if (btf_is_any_enum(type)) {
		append_anonymous_enum(graph, type, &out->prefix);
	} else {
		text_append(&out->prefix, keyword_of(type));
		out->is_declared_inline = true;
	}
}

static void write_array(struct writer *writer, const struct btf_array *array,
			struct declarator *out)
{
	write_type(writer, array->type, out);
	AUTO_TEXT bounds = { 0 };
	if (array->nelems)
		text_append_format(&bounds, "[%" PRIu32 "]", array->nelems);
	declarator_add_suffix(out, array->nelems ? text_string(&bounds) : "[]");
}

static void write_function(struct writer *writer, const struct btf_type *type,
			   struct declarator *out)
{
	write_type(writer, type->type, out);
	AUTO_TEXT list = { 0 };
	text_append(&list, btf_vlen(type) ? "(" : "(void");
	for (unsigned i = 0; i < btf_vlen(type) && writer->types_left; i++) {
		text_append(&list, i ? ", " : "");
		if (btf_params(type)[i].type)
			append_type(writer, btf_params(type)[i].type, &list);
		else
			text_append(&list, "...");
	}
	text_append(&list, ")");
	declarator_add_suffix(out, text_string(&list));
}

static void write_type(struct writer *writer, btf_id id, struct declarator *out)
{
	if (!id || !writer->types_left)
		return text_append(&out->prefix, id ? "..." : "void");
	writer->types_left--;
	const struct btf_type *type = btf_graph_type(writer->graph, id);
	if (btf_is_ptr(type) || btf_is_mod(type))
		write_type(writer, type->type, out);
	switch (btf_kind(type)) {
	case BTF_KIND_PTR:
		return declarator_add_pointer(out, "*");
	case BTF_KIND_CONST:
		return declarator_add_qualifier(out, "const");
	case BTF_KIND_VOLATILE:
		return declarator_add_qualifier(out, "volatile");
	case BTF_KIND_RESTRICT:
		return declarator_add_qualifier(out, "__restrict");
	case BTF_KIND_TYPE_TAG:
		return;
	case BTF_KIND_ARRAY:
		return write_array(writer, btf_array(type), out);
	case BTF_KIND_FUNC_PROTO:
		return write_function(writer, type, out);
	default:
		return write_named(writer->graph, type, out);
	}
}

enum language btf_write_name(struct source_type *type, struct text *name)
{
	struct writer writer = { btf_reader_of(type->provider)->graph, MAX_TYPES_IN_DECLARATOR };
	if (source_type_is_record(type) || type->is_enum)
		append_name(writer.graph, btf_type_of(type), name);
	else
		append_type(&writer, btf_id_of(type), name);
	return LANGUAGE_C;
}

void btf_write_declarator(struct source_type *record, struct source_field *field,
			  struct declarator *declarator)
{
	struct writer writer = { btf_reader_of(record->provider)->graph, MAX_TYPES_IN_DECLARATOR };
	const struct btf_member *member = field->description;
	write_type(&writer, member->type, declarator);
}
