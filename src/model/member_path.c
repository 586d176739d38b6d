#include "model/member_path.h"

#include "model/library_names.h"
#include "model/spelling.h"

/* One step of a path or several. A last * stands for the rest of a step. */
/* clang-format off */
static const char *const levels[] = {
	/* libstdc++ */
	"_M_t.__uniq_ptr_impl._M_t._Tuple_impl._Head_base", "_M_t._Tuple_impl._Head_base",
	"_M_first._M_storage", "_M_t", "_M_h", "_M_i", "_M_u", "_M_impl", "_M_dataplus", "_M_payload",
	"_M_value", "_M_storage", "_M_refcount", "_M_head_impl", "_M_elems", "_M_rest", "_Rb_tree_*",
	"_Hash_node*", "_Hashtable*", "_List_*", "_Fwd_list_*", "_Deque_*", "_Vector_*", "_Bvector_*",
	"_Optional_*", "_Variant_*", "_Move_assign_base", "_Copy_assign_base", "_Move_ctor_base",
	"_Copy_ctor_base", "_Tuple_impl", "_Head_base", "_Function_base", "_Sp_counted_base",
	"__shared_ptr", "__weak_ptr", "__uniq_ptr_*", "__atomic_base", "__mutex_base",
	/* libc++ */
	"__impl.__copy_assignment.__move_assignment.__assignment.__copy_constructor.__move_constructor.__ctor.__dtor.__base",
	"__ptr_.__compressed_pair_elem",
	"__head.__value", "__compressed_pair_elem", "__value_", "__val_", "__cc", "__cc_", "__r_",
	"__tree_", "__table_", "__base_", "__a_", "__a_value", "__elems_", "__cxx_atomic_base_impl",
	"__optional_*", "__tuple_leaf", "__vector_base", "__deque_base", "__list_imp",
	"__list_node_base", "__hash_node_base", "__tree_node_base", "__tree_end_node",
};
/* clang-format on */

static size_t step_length(const char *path)
{
	return strcspn(path, ".[|");
}

/* The length of the level that the path starts with, or 0. */
static size_t level_length(const char *path)
{
	for (size_t i = 0; *path == '_' && i < ARRAY_SIZE(levels); i++) {
		size_t length = strcspn(levels[i], "*");
		if (strncmp(path, levels[i], length) == 0 &&
		    (levels[i][length] || !step_length(path + length)))
			return length + step_length(path + length);
	}
	return 0;
}

/* Tuples and variants nest once for each element, so the depth is the element's number. */
static size_t spell_element(struct text *step, const char *path)
{
	static const struct {
		const char *first, *next, *last;
	} chains[] = {
		{ "_Tuple_impl.", "_Tuple_impl.", "_Head_base" },
		{ "_M_u.", "_M_rest.", "_M_first._M_storage" },
		{ "__data.", "__tail.", "__head.__value" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(chains); i++) {
		if (!text_starts_with(path, chains[i].first))
			continue;
		const char *rest = path + strlen(chains[i].first);
		unsigned number = 0;
		for (; text_starts_with(rest, chains[i].next); number++)
			rest += strlen(chains[i].next);
		if (!text_starts_with(rest, chains[i].last))
			continue;
		text_append_format(step, "get<%u>", number);
		return (size_t)(rest - path) + strlen(chains[i].last);
	}
	return 0;
}

static void append_steps(struct text *text, const char *path)
{
	size_t start = text->length;
	while (*path) {
		AUTO_TEXT step = { 0 };
		size_t length = spell_element(&step, path) ?: level_length(path);
		/* A level stays if it is all that names the member, or is one of "a|b". */
		bool is_needed =
			path[length] == '|' || (text->length == start && path[length] != '.');
		if (!length || (is_needed && !step.length)) {
			length = length ?: step_length(path);
			text_append_bytes(&step, path, length);
		}
		if (step.length && text->length > start)
			text_append(text, ".");
		text_append(text, text_string(&step));
		path += length;
		length = strcspn(path, ".");
		text_append_bytes(text, path, length);
		path += length + (path[length] == '.');
	}
}

void member_path_append(struct text *text, const char *path)
{
	/* A base may come with its template arguments, which only a user's class keeps. */
	AUTO_TEXT bare = { 0 };
	bool is_reserved = *path == '_';
	for (int depth = 0; *path; path++) {
		depth += *path == '<';
		if (!depth || !is_reserved)
			text_append_bytes(&bare, path, 1);
		depth -= depth && *path == '>';
		if (!depth && *path == '.')
			is_reserved = path[1] == '_';
	}
	AUTO_TEXT spelled = { 0 };
	spelling_append(&spelled, text_string(&bare));
	append_steps(text, text_string(&spelled));
}

/* Bounds the walk, since bases can repeat at each level. The library's have about a dozen. */
enum { MAX_EMPTY_BASES = 64 };

static bool is_empty_base(const struct type_table *table, const struct member *member,
			  unsigned *budget)
{
	if (member->role != MEMBER_BASE || !member->record || member->size > 1 || !*budget)
		return false;
	--*budget;
	for (uint32_t i = 0; i < type_table_type(table, member->record)->member_count; i++)
		if (!is_empty_base(table, &type_table_members(table, member->record)[i], budget))
			return false;
	return true;
}

bool member_is_library_tag(const struct type_table *table, type_id holder,
			   const struct member *member)
{
	unsigned budget = MAX_EMPTY_BASES;
	return is_empty_base(table, member, &budget) && library_has(type_table_name(table, holder));
}

bool member_is_library_level(const struct type_table *table, const struct member *member)
{
	return member->record && !member->is_array &&
	       type_table_type(table, member->record)->kind == TYPE_STRUCT &&
	       library_class_is_private(type_table_name(table, member->record)) &&
	       (member->role == MEMBER_BASE || level_length(type_table_text(table, member->name)));
}
