#include "model/go_names.h"

#include "base/memory.h"
#include "unit.h"

START_TEST(a_type_is_written_for_its_home_package)
{
	static const char *const cases[][2] = {
		{ "map[int]*a.org/app.leaf", "map[int]*leaf" },
		{ "[]a.org/app/leaf.T", "[]leaf.T" },
		{ "func(...net/http.Header) chan<- int", "func(...http.Header) chan<- int" },
		{ "*math/rand/v2.Rand", "*rand.Rand" },
		{ "a.org/go-redis/v10.Client", "redis.Client" },
		{ "a.org/api/core/v1.Pod", "v1.Pod" },
		{ "a.org/yaml%2ev3.Node", "yaml.Node" },
		{ "a.org/app.local\u00b71", "local" },
		{ "a.org/app.box[go.shape.int_0,go.shape.*uint8_1]", "box[int,*uint8]" },
		{ "struct { a.org/app.x_1 int \"a.b/c.d\" }", "struct { x_1 int \"a.b/c.d\" }" },
		{ "struct { X int \"cut\\", "struct { X int \"cut\\" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		AUTO_TEXT text = { 0 };
		go_name_append(&text, cases[i][0], "a.org/app.item");
		ck_assert_str_eq(text_string(&text), cases[i][1]);
	}
}
END_TEST

START_TEST(the_standard_library_is_known_by_its_paths)
{
	ck_assert(go_name_is_standard("sync.(*Mutex).Lock"));
	ck_assert(go_name_is_standard("sync/atomic.Pointer[main.item]"));
	ck_assert(go_name_is_standard("slices.Index[go.shape.int]"));
	ck_assert(!go_name_is_standard("main.box[sync/atomic.Int64]"));
	ck_assert(!go_name_is_standard("go.example.org/zap.Logger"));
	ck_assert(!go_name_is_standard("syncer.State"));
	ck_assert(!go_name_is_standard("memeqbody"));
}
END_TEST

UNIT_SUITE("go_names", a_type_is_written_for_its_home_package,
	   the_standard_library_is_known_by_its_paths)
