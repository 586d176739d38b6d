#include "model/library_names.h"

enum { MAX_TEMPLATES_A_RULE = 4, MAX_BINDINGS = 5 };

/*
 * In `arguments`, $N stands for an argument, #N for the same with `const`, and ? for any. Spaces do
 * not count. In `result`, @ is the template. Rules apply in order, each to the last one's result.
 */
struct rule {
	const char *templates[MAX_TEMPLATES_A_RULE]; /* in std or __gnu_cxx */
	const char *arguments, *result;
	const char *role; /* what the class is to the result, if it is not the same */
};

#define NODE "node of "
#define NODE_VALUE "value in " NODE
#define NODE_LINK "link in " NODE
#define PAIR "std::pair<#0, $1>"
#define UNORDERED_SETS "unordered_set", "unordered_multiset"
#define UNORDERED_MAPS "unordered_map", "unordered_multimap"
#define STREAMS "basic_ostream", "basic_istream", "basic_streambuf", "basic_ios"
#define FILE_STREAMS "basic_ofstream", "basic_ifstream", "basic_fstream", "basic_filebuf"
#define STRING_STREAMS \
	"basic_ostringstream", "basic_istringstream", "basic_stringstream", "basic_stringbuf"

/* clang-format off */
static const struct rule rules[] = {
	/* libstdc++'s private classes. A map and a multimap share their nodes and their tree. */
	{ { "_Rb_tree_node" }, "<" PAIR ">", "std::map<$0, $1>", NODE },
	{ { "_Rb_tree_node" }, "<$0>", "std::set<$0>", NODE },
	{ { "_Rb_tree_node_base" }, "", "std::map", NODE "any std::set or " },
	{ { "_Rb_tree" }, "<$0, " PAIR ", ?, $2, $3>", "std::map<$0, $1, $2, $3>", "tree of " },
	{ { "_Rb_tree" }, "<$0, $0, ?, $1, $2>", "std::set<$0, $1, $2>", "tree of " },
	{ { "_Hash_node" }, "<" PAIR ", ?>", "std::unordered_map<$0, $1>", NODE },
	{ { "_Hash_node" }, "<$0, ?>", "std::unordered_set<$0>", NODE },
	{ { "_Hash_node_value" }, "<" PAIR ", ?>", "std::unordered_map<$0, $1>", NODE_VALUE },
	{ { "_Hash_node_value" }, "<$0, ?>", "std::unordered_set<$0>", NODE_VALUE },
	{ { "_Hash_node_value_base" }, "<" PAIR ">", "std::unordered_map<$0, $1>", NODE_VALUE },
	{ { "_Hash_node_value_base" }, "<$0>", "std::unordered_set<$0>", NODE_VALUE },
	{ { "_Hash_node_base" }, "", "std::unordered_map", NODE "any std::unordered_set or " },
	{ { "_Hashtable" }, "<$0, " PAIR ", $4, ?, $3, $2, ?, ?, ?, std::_Hashtable_traits<?, ?, true>>",
	  "std::unordered_map<$0, $1, $2, $3, $4>", "table of " },
	{ { "_Hashtable" }, "<$0, " PAIR ", $4, ?, $3, $2, ?, ?, ?, ?>",
	  "std::unordered_multimap<$0, $1, $2, $3, $4>", "table of " },
	{ { "_Hashtable" }, "<$0, $0, $3, ?, $2, $1, ?, ?, ?, std::_Hashtable_traits<?, ?, true>>",
	  "std::unordered_set<$0, $1, $2, $3>", "table of " },
	{ { "_Hashtable" }, "<$0, $0, $3, ?, $2, $1, ?, ?, ?, ?>",
	  "std::unordered_multiset<$0, $1, $2, $3>", "table of " },
	{ { "_Map_base" }, "<$0, " PAIR ", $4, ?, $3, $2, ?, ?, ?, ?, true>",
	  "std::unordered_map<$0, $1, $2, $3, $4>", "base of " },
	{ { "_Hashtable_base" }, "<$0, " PAIR ", ?, $3, $2, ?, ?, ?>",
	  "std::unordered_map<$0, $1, $2, $3>", "base of " },
	{ { "_Hashtable_base" }, "<$0, $0, ?, $2, $1, ?, ?, ?>", "std::unordered_set<$0, $1, $2>", "base of " },
	{ { "_Hash_code_base" }, "<$0, " PAIR ", ?, $2, ?, ?, ?>", "std::unordered_map<$0, $1, $2>", "hasher of " },
	{ { "_Hash_code_base" }, "<$0, $0, ?, $1, ?, ?, ?>", "std::unordered_set<$0, $1>", "hasher of " },
	{ { "_Hashtable_alloc" }, "<std::allocator<" NODE "$0>>", "$0", "allocator of " },
	{ { "_List_node" }, "<$0>", "std::list<$0>", NODE },
	{ { "_List_node_base" }, "", "std::list", NODE "any " },
	{ { "_Fwd_list_node" }, "<$0>", "std::forward_list<$0>", NODE },
	{ { "_Fwd_list_node_base" }, "", "std::forward_list", NODE "any " },
	{ { "_List_base", "__list_imp" }, "<$0, $1>", "std::list<$0, $1>", "base of " },
	{ { "_Vector_base", "__vector_base" }, "<$0, $1>", "std::vector<$0, $1>", "base of " },
	{ { "_Deque_base", "__deque_base" }, "<$0, $1>", "std::deque<$0, $1>", "base of " },
	{ { "__shared_ptr" }, "<$0, ?>", "std::shared_ptr<$0>", "base of " },
	{ { "__uniq_ptr_impl" }, "<$0, $1>", "std::unique_ptr<$0, $1>", "base of " },
	{ { "__atomic_base" }, "<$0>", "std::atomic<$0>", "base of " },
	{ { "_Sp_counted_base" }, "<?>", "std::shared_ptr", "control block of any " },
	{ { "_Sp_counted_ptr_inplace" }, "<$0, ?, ?>", "std::shared_ptr<$0>", "control block of " },
	{ { "__normal_iterator" }, "<#0*, $1>", "$1::const_iterator", NULL },
	{ { "__normal_iterator" }, "<?, $0>", "$0::iterator", NULL },
	{ { "_Rb_tree_iterator" }, "<" PAIR ">", "std::map<$0, $1>::iterator", NULL },
	{ { "_Rb_tree_const_iterator" }, "<" PAIR ">", "std::map<$0, $1>::const_iterator", NULL },
	{ { "_Rb_tree_const_iterator" }, "<$0>", "std::set<$0>::iterator", NULL },
	{ { "_Node_iterator" }, "<" PAIR ", ?, ?>", "std::unordered_map<$0, $1>::iterator", NULL },
	{ { "_Node_const_iterator" }, "<" PAIR ", ?, ?>", "std::unordered_map<$0, $1>::const_iterator", NULL },
	{ { "_Node_iterator" }, "<$0, ?, ?>", "std::unordered_set<$0>::iterator", NULL },
	{ { "_List_iterator" }, "<$0>", "std::list<$0>::iterator", NULL },
	{ { "_List_const_iterator" }, "<$0>", "std::list<$0>::const_iterator", NULL },
	{ { "_Deque_iterator" }, "<$0, $0&, ?>", "std::deque<$0>::iterator", NULL },
	{ { "_Deque_iterator" }, "<$0, ?, ?>", "std::deque<$0>::const_iterator", NULL },

	/* libc++'s. */
	{ { "__value_type" }, "<$0, $1>", "std::map<$0, $1>", NODE_VALUE },
	{ { "__hash_value_type" }, "<$0, $1>", "std::unordered_map<$0, $1>", NODE_VALUE },
	{ { "__tree_node", "__hash_node" }, "<" NODE_VALUE "$0, ?>", "$0", NODE },
	{ { "__tree_node" }, "<$0, ?>", "std::set<$0>", NODE },
	{ { "__tree_node_base" }, "<?>", "std::map", NODE "any std::set or " },
	{ { "__tree" }, "<" NODE_VALUE "std::map<$0, $1>, std::__map_value_compare<?, ?, $2, ?>, ?>",
	  "std::map<$0, $1, $2>", "tree of " },
	{ { "__tree" }, "<$0, $1, $2>", "std::set<$0, $1, $2>", "tree of " },
	{ { "__hash_node" }, "<$0, ?>", "std::unordered_set<$0>", NODE },
	{ { "__hash_node_base" }, "<" NODE "$0*>", "$0", NODE_LINK },
	{ { "__hash_table" }, "<" NODE_VALUE "std::unordered_map<$0, $1>, "
	  "std::__unordered_map_hasher<?, ?, $2, $3, ?>, ?, ?>", "std::unordered_map<$0, $1, $2, $3>", "table of " },
	{ { "__hash_table" }, "<" NODE_VALUE "$0, ?, ?, ?>", "$0", "table of " },
	{ { "__hash_table" }, "<$0, $1, $2, $3>", "std::unordered_set<$0, $1, $2, $3>", "table of " },
	{ { "__list_node" }, "<$0, ?>", "std::list<$0>", NODE },
	{ { "__list_node_base" }, "<$0, ?>", "std::list<$0>", NODE_LINK },
	{ { "__shared_ptr_emplace" }, "<$0, ?>", "std::shared_ptr<$0>", "control block of " },

	/* The standard's default arguments, from the last to the first. */
	{ { "vector", "deque", "list", "forward_list" }, "<$0, std::allocator<$0>>", "@<$0>", NULL },
	{ { "map", "multimap" }, "<$0, $1, $2, std::allocator<" PAIR ">>", "@<$0, $1, $2>", NULL },
	{ { "map", "multimap" }, "<$0, $1, std::less<$0>>", "@<$0, $1>", NULL },
	{ { "set", "multiset", "basic_string" }, "<$0, $1, std::allocator<$0>>", "@<$0, $1>", NULL },
	{ { "set", "multiset" }, "<$0, std::less<$0>>", "@<$0>", NULL },
	{ { UNORDERED_MAPS }, "<$0, $1, $2, $3, std::allocator<" PAIR ">>", "@<$0, $1, $2, $3>", NULL },
	{ { UNORDERED_MAPS }, "<$0, $1, $2, std::equal_to<$0>>", "@<$0, $1, $2>", NULL },
	{ { UNORDERED_MAPS }, "<$0, $1, std::hash<$0>>", "@<$0, $1>", NULL },
	{ { UNORDERED_SETS }, "<$0, $1, $2, std::allocator<$0>>", "@<$0, $1, $2>", NULL },
	{ { UNORDERED_SETS }, "<$0, $1, std::equal_to<$0>>", "@<$0, $1>", NULL },
	{ { UNORDERED_SETS }, "<$0, std::hash<$0>>", "@<$0>", NULL },
	{ { "unique_ptr" }, "<$0, std::default_delete<$0>>", "@<$0>", NULL },
	{ { "stack", "queue" }, "<$0, std::deque<$0>>", "@<$0>", NULL },
	{ { "priority_queue" }, "<$0, $1, std::less<$0>>", "@<$0, $1>", NULL },
	{ { "priority_queue" }, "<$0, std::vector<$0>>", "@<$0>", NULL },
	{ { "less", "greater", "equal_to" }, "<void>", "@<>", NULL },
	{ { "span" }, "<$0, 18446744073709551615>", "@<$0>", NULL },
	{ { "ratio" }, "<$0, 1>", "@<$0>", NULL },
	{ { "chrono::duration" }, "<$0, std::ratio<1>>", "@<$0>", NULL },
	{ { "basic_string", "basic_string_view" }, "<$0, std::char_traits<$0>>", "@<$0>", NULL },

	/* Its typedefs. % is the template with no "basic_". */
	{ { "basic_string", "basic_string_view" }, "<char>", "std::%", NULL },
	{ { "basic_string", "basic_string_view" }, "<wchar_t>", "std::w%", NULL },
	{ { "basic_string", "basic_string_view" }, "<char16_t>", "std::u16%", NULL },
	{ { "basic_string", "basic_string_view" }, "<char32_t>", "std::u32%", NULL },
	{ { "chrono::duration" }, "<long>", "std::chrono::seconds", NULL },
	{ { "chrono::duration" }, "<long, std::ratio<1, 1000>>", "std::chrono::milliseconds", NULL },
	{ { "chrono::duration" }, "<long, std::ratio<1, 1000000>>", "std::chrono::microseconds", NULL },
	{ { "chrono::duration" }, "<long, std::ratio<1, 1000000000>>", "std::chrono::nanoseconds", NULL },
	{ { STREAMS }, "<char, std::char_traits<char>>", "std::%", NULL },
	{ { FILE_STREAMS }, "<char, std::char_traits<char>>", "std::%", NULL },
	{ { STRING_STREAMS }, "<char, std::char_traits<char>, std::allocator<char>>", "std::%", NULL },
};
/* clang-format on */

struct slice {
	const char *start;
	size_t length;
};

static struct slice trim(struct slice slice)
{
	while (slice.length && slice.start[slice.length - 1] == ' ')
		slice.length--;
	return slice;
}

/* The argument at `text`. It ends early at `stop`. */
static struct slice argument_at(const char *text, char stop)
{
	size_t length = 0;
	for (int depth = 0; text[length]; length++) {
		char next = text[length];
		if (!depth && (next == ',' || next == '>' || next == stop))
			break;
		depth += (next == '<' || next == '(') - (next == '>' || next == ')');
	}
	return (struct slice){ text, length };
}

/* A pointer's own `const` follows it; one in front of it is its target's. */
static bool strip_const(struct slice *type)
{
	size_t length = strlen("const");
	if (type->length <= length)
		return false;
	const char *tail = type->start + type->length - length;
	if (text_starts_with(tail, "const") && strchr("* ", tail[-1]))
		*type = trim((struct slice){ type->start, type->length - length });
	else if (text_starts_with(type->start, "const ") && tail[length - 1] != '*')
		*type = (struct slice){ type->start + length + 1, type->length - length - 1 };
	else
		return false;
	return true;
}

static bool bind(struct slice *binding, struct slice value)
{
	if (!binding->start)
		*binding = value;
	return binding->length == value.length &&
	       memcmp(binding->start, value.start, value.length) == 0;
}

static bool match(const char *pattern, const char *text, struct slice *bindings)
{
	for (;;) {
		pattern += strspn(pattern, " ");
		text += strspn(text, " ");
		char kind = *pattern++;
		if (!kind)
			return !*text;
		if (!strchr("$#?", kind)) {
			if (kind != *text++)
				return false;
			continue;
		}
		struct slice *binding = kind == '?' ? NULL : &bindings[*pattern++ - '0'];
		struct slice value = argument_at(text, *pattern);
		text += value.length;
		value = trim(value);
		if ((kind == '#' && !strip_const(&value)) || (binding && !bind(binding, value)))
			return false;
	}
}

static void expand(struct text *text, const char *result, const char *template,
		   const struct slice *bindings)
{
	for (; *result; result++) {
		if (*result == '$') {
			const struct slice *binding = &bindings[*++result - '0'];
			text_append_bytes(text, binding->start, binding->length);
		} else if (*result == '@') {
			text_append(text, "std::");
			text_append(text, template);
		} else if (*result == '%') {
			text_append(text, template + strlen("basic_"));
		} else {
			text_append_bytes(text, result, 1);
		}
	}
}

/* What follows the library's namespace; null if the name is not in it. */
static const char *inside_library(const char *name)
{
	return text_starts_with(name, "std::")	       ? name + strlen("std::")
	       : text_starts_with(name, "__gnu_cxx::") ? name + strlen("__gnu_cxx::")
						       : NULL;
}

bool library_has(const char *name)
{
	return inside_library(name) != NULL;
}

static const char *find_template(const struct rule *rule, struct slice name)
{
	for (size_t i = 0; i < MAX_TEMPLATES_A_RULE && rule->templates[i]; i++) {
		const char *template = rule->templates[i];
		if (*template == *name.start && strncmp(template, name.start, name.length) == 0 &&
		    !template[name.length])
			return template;
	}
	return NULL;
}

/* Applies the first rule that fits, from `rule` on, and returns it; or null. */
static const struct rule *apply_next(const struct rule *rule, struct text *text, size_t start)
{
	const char *own = inside_library(text_string(text) + start);
	if (!own)
		return NULL;
	struct slice name = { own, strcspn(own, "<") };
	for (; rule < rules + ARRAY_SIZE(rules); rule++) {
		const char *template = find_template(rule, name);
		if (!template)
			continue;
		struct slice bindings[MAX_BINDINGS] = { 0 };
		if (!match(rule->arguments, own + name.length, bindings))
			continue;
		AUTO_TEXT result = { 0 };
		expand(&result, rule->result, template, bindings);
		text_truncate(text, start);
		text_append(text, text_string(&result));
		return rule;
	}
	return NULL;
}

void library_name_rewrite(struct text *text, size_t start, bool is_scope)
{
	const char *role = "";
	for (const struct rule *rule = rules; (rule = apply_next(rule, text, start)); rule++)
		role = rule->role ?: role;
	if (is_scope)
		text_append(text, strstr(role, NODE) ? "::node" : "");
	else
		text_insert(text, start, role);
}

size_t library_hidden_scopes(const char *scope, const char *rest)
{
	static const char *const hidden[] = { "__cxx11::",  "__1::",  "__2::",
					      "__ndk1::",   "__Cr::", "_V2::",
					      "__detail::", "__fs::", "__n4861::" };
	/* Abseil's is named after its release. */
	if (strcmp(scope, "absl::") == 0 &&
	    (text_starts_with(rest, "lts_") || text_starts_with(rest, "debian"))) {
		size_t length = strcspn(rest, ":<(");
		return text_starts_with(rest + length, "::") ? length + strlen("::") : 0;
	}
	for (size_t i = 0; *rest == '_' && inside_library(scope) && i < ARRAY_SIZE(hidden); i++)
		if (text_starts_with(rest, hidden[i]))
			return strlen(hidden[i]);
	return 0;
}

bool library_class_is_private(const char *name)
{
	const char *own = inside_library(name);
	if (!own)
		return false;
	for (size_t length; (length = library_hidden_scopes(name, own));)
		own += length;
	const char *last = strrchr(own, ':');
	return *own == '_' || (last && last[1] == '_' && !strchr(last, '>'));
}

enum node_role library_node_role(const char *name)
{
	if (text_starts_with(name, NODE_VALUE) || text_starts_with(name, NODE_LINK))
		return PART_OF_NODE;
	return text_starts_with(name, NODE) ? WHOLE_NODE : NOT_OF_NODE;
}
