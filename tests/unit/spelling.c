#include "model/spelling.h"

#include "base/memory.h"
#include "model/member_path.h"
#include "unit.h"

#define GNU_STRING "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
#define LLVM_STRING \
	"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >"

/* A null second name stands for the first. */
static const char *const names[][2] = {
	{ GNU_STRING, "std::string" },
	{ LLVM_STRING " *name;", "std::string *name;" },
	{ "std::vector<long unsigned int, std::allocator<long unsigned int> >",
	  "std::vector<unsigned long>" },
	{ "std::vector<int, Pool<int> >", "std::vector<int, Pool<int>>" },
	{ "std::map<int, B, std::greater<int>, std::allocator<std::pair<int const, B> > >",
	  "std::map<int, B, std::greater<int>>" },
	{ "std::map<const A*, B, std::less<const A*>, std::allocator<std::pair<const A* const, B> "
	  "> >",
	  "std::map<const A*, B>" },
	{ "std::_Rb_tree_node<std::pair<const char*, int> >",
	  "node of std::set<std::pair<const char*, int>>" },
	{ "std::__detail::_Hash_node<std::pair<" GNU_STRING " const, B>, true>",
	  "node of std::unordered_map<std::string, B>" },
	{ "std::__1::__hash_node<std::__1::__hash_value_type<" LLVM_STRING ", B>, void *>",
	  "node of std::unordered_map<std::string, B>" },
	{ "std::__1::__tree_node<std::__1::__value_type<int, B>, void *>",
	  "node of std::map<int, B>" },
	{ "std::__1::__list_node<B, void *>", "node of std::list<B>" },
	{ "std::_List_node<B>::_M_valptr", "std::list<B>::node::_M_valptr" },
	{ "std::_Vector_base<B, std::allocator<B> >::_M_allocate", "std::vector<B>::_M_allocate" },
	{ "std::sort<__gnu_cxx::__normal_iterator<B*, std::vector<B, std::allocator<B> > > >",
	  "std::sort<std::vector<B>::iterator>" },
	{ "std::function<void (" GNU_STRING " const&, char* const)>",
	  "std::function<void (const std::string&, char* const)>" },
	{ "std::operator<< <std::char_traits<char> >", "std::operator<< <std::char_traits<char>>" },
	{ "std::chrono::duration<long, std::ratio<1L, 1000L> >", "std::chrono::milliseconds" },
	{ "std::array<char, 8UL>", "std::array<char, 8>" },
	{ "A::name[abi:cxx11]", "A::name" },
	{ "std::chrono::_V2::steady_clock::now", "std::chrono::steady_clock::now" },
	{ "absl::lts_20220623::Mutex", "absl::Mutex" },
	{ "alloc::vec::Vec<alloc::boxed::Box<u8, alloc::alloc::Global>, alloc::alloc::Global>",
	  "alloc::vec::Vec<alloc::boxed::Box<u8>>" },
	{ "A<(anonymous namespace)::B const>", "A<const (anonymous namespace)::B>" },
	{ "A<void (B::*)() const>::operator->", NULL },
	{ "A::operator<", NULL },
	{ "mine::vector<int, std::allocator<int>>", NULL },
	{ "mine::__detail::A", NULL },
	{ "<A<fn(u8) -> u8> as core::ops::Drop>::drop", NULL },
	{ "long unsigned int flags:3;", NULL },
	{ "func(chan<- int, <-chan int)", NULL },
	{ "std::vector<std::vector<int", NULL },
};

static const char *const paths[][2] = {
	{ "items._Vector_base._M_impl._Vector_impl_data._M_start", "items._M_start" },
	{ "items._Vector_base<a.b, c<d> >._M_impl._M_start", "items._M_start" },
	{ "owner._M_t.__uniq_ptr_impl._M_t._Tuple_impl._Head_base._M_head_impl", "owner" },
	{ "owner.__ptr_.__compressed_pair_elem.__value_", "owner" },
	{ "row._Tuple_impl._Tuple_impl._Head_base._M_head_impl.id", "row.get<1>.id" },
	{ "any._Variant_base._M_u._M_rest._M_first._M_storage.id", "any.get<1>.id" },
	{ "slots._M_elems[].id", "slots[].id" },
	{ "_M_elems[].id", NULL },
	{ "_M_storage", NULL },
	{ "queue._M_start._M_first", NULL },
	{ "mutex.__data.__lock", NULL },
	{ "head.a|b", NULL },
};

START_TEST(a_name_is_spelled_as_in_the_source)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		AUTO_TEXT text = { 0 };
		spelling_append(&text, names[i][0]);
		ck_assert_str_eq(text_string(&text), names[i][1] ?: names[i][0]);
		ck_assert(spelling_matches(names[i][0], text_string(&text)));
	}
	ck_assert(spelling_matches("std::pair<long int, B *>", "std::pair<long,B*>"));
	ck_assert(!spelling_matches("std::_List_node<B>", "std::list<B>"));
}
END_TEST

START_TEST(source_keeps_what_has_no_other_name)
{
	static const char *const kept[] = { "std::_List_node<B> *", "A<8UL>",
					    "__gnu_cxx::__normal_iterator<B*, C>" };
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++) {
		AUTO_TEXT text = { 0 };
		spelling_append_source(&text, kept[i]);
		ck_assert_str_eq(text_string(&text), kept[i]);
	}
}
END_TEST

START_TEST(a_path_has_no_private_levels)
{
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		AUTO_TEXT text = { 0 };
		member_path_append(&text, paths[i][0]);
		ck_assert_str_eq(text_string(&text), paths[i][1] ?: paths[i][0]);
	}
}
END_TEST

START_TEST(a_name_that_nests_too_deep_stays)
{
	AUTO_TEXT name = { 0 };
	for (int i = 0; i < 200000; i++)
		text_append(&name, i < 100000 ? "a<" : " >");
	AUTO_TEXT text = { 0 };
	spelling_append(&text, text_string(&name));
	ck_assert_uint_eq(text.length, name.length);
}
END_TEST

START_TEST(a_name_with_too_many_scopes_stays)
{
	AUTO_TEXT name = { 0 };
	for (int i = 0; i < 100000; i++)
		text_append(&name, "std::__1::");
	AUTO_TEXT text = { 0 };
	spelling_append(&text, text_string(&name));
	ck_assert_uint_eq(text.length, name.length);
}
END_TEST

START_TEST(spliced_names_leave_earlier_text_alone)
{
	uint64_t state = 1;
	for (int i = 0; i < 20000; i++) {
		const char *const(*from)[2] = i % 4 ? names : paths;
		size_t count = i % 4 ? ARRAY_SIZE(names) : ARRAY_SIZE(paths);
		const char *head = from[unit_random(&state) % count][0];
		const char *tail = from[unit_random(&state) % count][0];
		int head_length = (int)(unit_random(&state) % strlen(head));
		AUTO_FREE char *name = memory_format("%.*s%s", head_length, head,
						     tail + unit_random(&state) % strlen(tail));
		AUTO_TEXT text = { 0 };
		text_append(&text, "std::");
		(i % 4 ? spelling_append : member_path_append)(&text, name);
		ck_assert(text_starts_with(text.bytes, "std::") &&
			  strlen(text.bytes) == text.length);
	}
}
END_TEST

UNIT_SUITE("spelling", a_name_is_spelled_as_in_the_source, source_keeps_what_has_no_other_name,
	   a_path_has_no_private_levels, a_name_that_nests_too_deep_stays,
	   a_name_with_too_many_scopes_stays, spliced_names_leave_earlier_text_alone)
