"""A patch keeps the program's meaning: what depends on the order is rewritten, held or listed."""
import os
import re
import subprocess

from perfdata import PerfData
from support import CommandTest, main, needs

C_RECORD = """#include <stddef.h>
#include <stdio.h>
#include <string.h>
struct s { long a; char cold[128]; int c; long b; };
__attribute__((noinline, used)) long use(struct s *s) { return s->a + s->b; }
static void show(const struct s *s) { printf("%ld %s %d %ld\\n", s->a, s->cold, s->c, s->b); }
"""
CXX_RECORD = """extern "C" int printf(const char *, ...);
%s
struct s {
    long a;
    char cold[128];
    int c;
    long b;
    %s
};
extern "C" __attribute__((noinline, used)) long use(s *p) { return p->a + p->b; }
static void show(const s &v) { printf("%%ld %%d %%ld\\n", v.a, v.c, v.b); }
"""
GO_RECORD = """package main

%s

// s is hot at both ends.
type s struct {
	// about a
	a    int64 `json:"first"` // beside a
	cold [128]byte
	c, b int64 // beside c
}

//go:noinline
func use(p *s) int64 { return p.a + p.b }

func main() {
	%s
}
"""


class Uses(CommandTest):
    def rebuild(self):
        sources = sorted(name for name in self.files if name.endswith((".c", ".cc", ".go")))
        if sources[0].endswith(".go"):
            self.tool("go", "build", "-o", "program", ".", env=dict(os.environ, CGO_ENABLED="0"))
        else:
            self.tool("g++" if sources[0].endswith(".cc") else "gcc", "-O1", "-g", "-fcf-protection=none",
                      *self.flags, *sources, "-o", "program")
        return self.tool("./program", stderr=subprocess.STDOUT)

    def record(self, files, *flags):
        self.files, self.flags = files, flags
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(text.encode())
        if "main.go" in files:
            (self.folder / "go.mod").write_text("module example/program\n\ngo 1.18\n")
            self.env["GOCACHE"] = self.tool("go", "env", "GOCACHE").strip()
        self.printed = self.rebuild()
        data = PerfData()
        data.sample(data.map(self.folder / "program").at("main.use" if "main.go" in files else "use"), 50)
        data.write(self.folder / "perf.data")

    def patch(self, files, *flags):
        """Applies the patch, if there is one, and returns what was said."""
        self.record(files, *flags)
        done = self.dtprof("layout", "--patch", "s", text=False)
        (self.folder / "fix.patch").write_bytes(done.stdout)
        if done.stdout:
            self.tool("patch", "-p1", "--binary", "-i", "fix.patch")
        return done.stderr.decode()

    def assert_kept(self, files, *flags, says=r"hot cache lines \d -> 1"):
        said = self.patch(files, *flags)
        self.assertRegex(said, says)
        self.assertNotIn("warning", said)
        self.assertEqual(self.rebuild(), self.printed)

    def assert_listed(self, files, *flags):
        """The lines that are listed are those that say LISTED."""
        said = self.patch(files, *flags)
        marked = {(os.path.basename(name), str(number)) for name, text in files.items()
                  for number, line in enumerate(text.splitlines(), 1) if "LISTED" in line}
        self.assertEqual(set(re.findall(r"warning: \S*/([\w.]+):(\d+): ", said)), marked, said)

    def text(self, name):
        return (self.folder / name).read_bytes().decode()


@needs("patch", "diff")
class C(Uses):
    def test_initialisers_get_designators(self):
        self.assert_kept({"main.c": C_RECORD + """
#define NAME "name"
#define TWICE(x) (2 * (x))
typedef struct s alias;
struct outer { int x; alias in[2]; };
static struct outer outer = { 1, { { 2, NAME, TWICE(3), 4 }, [1] = { .cold = "x", 5, 6, } } };
int main(void) {
    struct s zero = { 0 }, all[2] = { { 0 }, { 7, { 'y' } } };
    show(&zero), show(&all[1]), show(outer.in), show(outer.in + 1), show(&(alias){ 8, "z", 9, 10 });
}"""})
        self.assertIn("{ .a = 2, .cold = NAME, .c = TWICE(3), .b = 4 }", self.text("main.c"))
        self.assertIn("zero = { 0 }", self.text("main.c"))

    def test_every_unit_and_header_is_searched(self):
        header = 'struct s { long a; char cold[128]; long b; };\nstatic const struct s one = { 1, "", 2 };\n'
        units = {f"unit{i}.c": f'#include "s.h"\nstruct s v{i} = {{ {i}, "", 3 }};\n' for i in range(10)}
        self.assert_kept({"s.h": header, **units, "main.c": """#include <stdio.h>
#include "s.h"
extern struct s v0, v9;
__attribute__((noinline)) long use(const struct s *s) { return s->a + s->b; }
int main(void) { printf("%ld %ld %ld", use(&one), v0.b, v9.b); }"""})
        self.assertTrue(all(".b = 3" in self.text(name) for name in units))

    def test_what_is_not_sure_is_listed(self):
        self.assert_listed({"main.c": C_RECORD + """
#define MAKE(n) { n, "", 2, 3 }
#define PAIR 2, 3
struct outer { int x; struct s in; };
struct s made = MAKE(1); /* LISTED */
struct s pair = { 1, "", PAIR }; /* LISTED */
struct s flat[] = { 1, "", 2, 3 }; /* LISTED */
struct s letters = { 1, 'a', 'b' }; /* LISTED */
struct outer elided = { 1, 2, "" }; /* LISTED */
struct outer onward = { .in.a = 2, "" }; /* LISTED */
struct outer named = { .in.a = 2, .in.b = 3 };
#ifdef OTHER
struct s *pointer;
struct s other = { 1, "", 2, 3 }; /* LISTED */
#endif
int main(void) { return fwrite(&made, sizeof(made), 0, stdout); } /* LISTED */
"""})

    def test_sources_outside_the_binary_are_listed(self):
        self.assert_listed({"main.c": C_RECORD + "typedef struct s alias;\nint main(void) {}", "more/other.cpp": """
struct s { long a; };
struct s named = { .a = 1 }, *pointer;
alias zero = { 0 };
alias all[2] = { { 0, "" } }; // LISTED
alias LISTED::
    split = { 0, 0 };
void f(struct s v) { g((struct s){ 1 }); } // LISTED
void h(struct s v) { g(v); }
"""})

    def test_a_static_assertion_holds_its_member(self):
        self.assert_held('_Static_assert(offsetof(struct s, c) > 128, "")', "c")

    def test_a_unit_that_cannot_be_parsed_is_named(self):
        said = self.patch({"s.h": "struct s { long a; char cold[128]; long b; };",
                           "main.c": '#include "s.h"\nlong use(struct s *s) { return s->a + s->b; }\nint main() {}',
                           "nested.c": '#include "s.h"\nlong f(struct s *s) { long g() { return s->a; } return g(); }'})
        self.assertRegex(said, r"nested\.c: not fully checked")

    def assert_held(self, code, member):
        self.assert_kept({"main.c": C_RECORD + 'int main(void) { struct s v = { 1, "x", 2, 3 }; %s; show(&v); }' % code},
                         "-w", "-fno-strict-aliasing", says=member + " stays in its place")

    def test_a_cast_to_the_first_member(self):
        self.assert_held("*(long *)&v = 5", "a")

    def test_an_implicit_cast_to_a_number_of_the_same_size(self):
        self.assert_held("unsigned long *first = (void *)&v; *first = 5", "a")

    def test_common_leading_members(self):
        self.assert_held("struct head { long a; char cold[128]; }; ((struct head *)&v)->cold[0] = 'y'", "cold")

    def test_a_range_by_offsetof(self):
        self.assert_held("memset(&v, 0, offsetof(struct s, c))", "c")

    def test_a_range_to_the_end(self):
        self.assert_held("memset(&v.c, 0, sizeof(v) - offsetof(struct s, c))", "c")

    def test_a_range_between_addresses(self):
        self.assert_held("memset(v.cold, 0, (char *)&v.b - v.cold)", "b")

    def test_a_range_of_constant_length(self):
        self.assert_held("memset(v.cold, 0, 132)", "c")

    def test_a_range_of_varying_length_from_a_scalar(self):
        self.assert_held("volatile int n = 16; memset(&v.c, 0, n)", "b")

    def test_whole_objects_and_container_of_hold_nothing(self):
        self.assert_kept({"main.c": C_RECORD + """int main(void) {
    struct s v;
    memset(&v, 0, sizeof(v)), memcpy(v.cold, "x", 2);
    show((struct s *)((char *)&v.c - offsetof(struct s, c)));
}"""})


@needs("patch", "diff", "g++")
class Cxx(Uses):
    def files(self, members, code, before=""):
        return {"main.cc": CXX_RECORD % (before, members) + code}

    def test_aggregates_and_designators(self):
        self.assert_kept(self.files("", """
template <class A, class B> constexpr int sum = sizeof(A) + sizeof(B);
s make() { return { 1, "", sum<char, int>, 3 }; }
int main() { s few{ 4, "x" }, copy{ few }; show(make()), show(copy), show({ .a = 5, .c = 6, .b = 7 }); }
"""), "-std=c++20")

    def test_values_in_parentheses_are_listed(self):
        # Before version 16, libclang reports them as an error, with the same line.
        said = self.patch({"main.cc": """struct big { long v[16]; big(long first) : v{first} {} };
struct s { long a; big cold; long b; };
extern "C" __attribute__((noinline, used)) long use(s *p) { return p->a + p->b; }
int main() { s v(1, 2, 3); return v.b - 3; }
"""}, "-std=c++20")
        self.assertRegex(said, r"warning: .*main\.cc:4: ")

    def test_constructors_keep_their_comments(self):
        self.assert_kept(self.files("s(int); s() : a{1}, cold{}, c(2), b(3) {}", """
s::s(int n)
    : a(n), // of a
      // above cold
      cold(),
      c(n + 1), // of c
      b(n + 2) {}
int main() { show(s()), show(s(4)); }
"""), "-Werror=reorder")
        self.assertRegex(self.text("main.cc"), r"c\(n \+ 1\)(,| \{\}) // of c")
        self.assertRegex(self.text("main.cc"), r"// above cold\n +cold\(\)")

    def test_an_initialiser_that_reads_a_member(self):
        self.assert_kept(self.files("s(int n) : a(1), c(n), b(c + 1) {}", "int main() { show(s(4)); }"),
                         says="c stays before b")

    def test_an_initialiser_that_calls_a_method(self):
        self.assert_kept(self.files("int get() { return c; } s() : a(1), c(2), b(get()) {}", "int main() { show(s()); }"),
                         says="b stays in its place")

    def test_initialisers_with_side_effects(self):
        self.assert_kept(self.files("s(int n) : a(1), c(n++), b(n) {}", "int main() { show(s(4)); }"),
                         says="c stays before b")

    def test_default_initialisers_with_side_effects(self):
        self.assert_kept(self.files("int d = next(); int e = next();", "int main() { show(s{}); }",
                                    "int next() { static int n; return ++n; }"), says="d stays before e")

    def test_destructors(self):
        self.assert_kept(self.files("loud d; loud e;", "int main() { show(s{}); }",
                                    'struct loud { ~loud() { printf("gone"); } };'), says="d stays before e")

    def test_a_defaulted_comparison(self):
        self.assert_kept(self.files("friend auto operator<=>(const s &, const s &) = default;",
                                    'int main() { printf("%d", s{ 1, "", 2, 3 } < s{ 1, "", 3, 2 }); }',
                                    "#include <compare>"), "-std=c++20", says="b stays in its place")

    def test_what_is_not_sure_is_listed(self):
        self.assert_listed(self.files("", """
template <class T> long dependent(T t) { s v{ t }; return v.a; } // LISTED
template <class T> T any() { return T{ 1, {}, {}, {} }; } // LISTED
template <class T> long bound(T t) { auto &[a, cold, c, b] = t; return a; } // LISTED
int main() {
    s v{};
    auto &[a, cold, c, b] = v; // LISTED
    return dependent(0) * any<s>().a * bound(v);
}"""))


@needs("patch", "diff", "go", "gofmt")
class Go(Uses):
    def files(self, code, before="// Nothing is imported."):
        return {"main.go": GO_RECORD % (before, code)}

    def test_fields_move_whole_and_literals_get_keys(self):
        self.assert_kept(self.files("all := []*s{{1, [128]byte{}, 2, 3}, {\n\t\t4,\n\t\t[128]byte{},\n\t\t5,\n\t\t6,\n\t}}\n"
                                    "\tprintln(use(all[0]), all[1].c)"))
        self.assertEqual(self.tool("gofmt", "-l", "."), "")
        self.assertRegex(self.text("main.go"), r'// about a\n\ta(, b)? +int64 +`json:"first"` +// beside a\n')
        self.assertRegex(self.text("main.go"), r"\tc(, b)? +int64 +// beside c\n")

    def test_a_generic_type_of_another_package(self):
        self.assert_kept({"box/box.go": "package box\n\ntype S[T any] struct {\n\tA    T\n\tCold [128]byte\n\t*Inner\n\tB T\n}\n\n"
                                        "type Inner struct{}\n",
                          "main.go": 'package main\n\nimport "example/program/box"\n\n//go:noinline\n'
                                     "func use(p *box.S[int]) int { return p.A + 2*p.B }\n\n"
                                     "func main() { println(use(&box.S[int]{1, [128]byte{}, nil, 2})) }\n"})
        self.assertIn("Inner: nil", self.text("main.go"))
        self.assertEqual(self.tool("gofmt", "-l", "."), "")

    def test_false_sharing_gets_padding(self):
        self.record(self.files("v := &s{1, [128]byte{}, 2, 3}\n\tsetC(v)\n\tsetB(v)\n\tprintln(use(v), v.c)",
                               "//go:noinline\nfunc setC(p *s) { p.c = 4 }\n\n//go:noinline\nfunc setB(p *s) { p.b = 5 }"))
        data = PerfData()
        image = data.map(self.folder / "program")
        for thread, function, offset in [(1, "main.setC", 136), (2, "main.setB", 144)] * 50:
            data.sample(image.at(function), tid=thread, cpu=thread, address=0xc000010000 + offset)
        data.write(self.folder / "perf.data")
        self.tool("patch", "-p1", input=self.dtprof("sharing", "--patch").stdout)
        self.assertEqual(self.rebuild(), self.printed)
        self.assertEqual(self.tool("gofmt", "-l", "."), "")
        with open(self.folder / "main.go", "a") as source:
            source.write("func init() { println(int(unsafe.Offsetof(s{}.b)) - int(unsafe.Offsetof(s{}.c))) }\n")
        (self.folder / "main.go").write_text(self.text("main.go").replace("package main", 'package main; import "unsafe"'))
        self.assertGreaterEqual(abs(int(self.rebuild().split()[0])), 64)

    def test_crlf(self):
        self.assert_kept({"main.go": self.files("println(use(&s{1, [128]byte{}, 2, 3}))")["main.go"].replace("\n", "\r\n")})
        self.assertNotRegex(self.text("main.go"), r"[^\r]\n")

    def test_a_conversion_is_refused(self):
        self.record(self.files("println(use((*s)(&t{})))", "type t struct {\n\ta int64\n\tcold [128]byte\n\tc, b int64\n}"))
        self.assertRegex(self.dtprof("layout", "--patch", "s", status=1).stderr, r"main\.go:\d+: .*conversion")

    def test_encoding_binary_is_refused(self):
        self.record(self.files("v := []s{{}}\n\tbinary.Write(io.Discard, binary.BigEndian, v)\n\tuse(&v[0])",
                               'import (\n\t"encoding/binary"\n\t"io"\n)'))
        self.assertRegex(self.dtprof("layout", "--patch", "s", status=1).stderr, r"main\.go:\d+: .*encoding/binary")

    def test_what_is_not_sure_is_listed(self):
        self.assert_listed({**self.files("fmt.Println(s{}, use(&s{})) // LISTED", 'import "fmt"'),
                            "other_plan9.go": "package main\n\nvar other = s{1, [128]byte{}, 2, 3} // LISTED\n"})


if __name__ == "__main__":
    main()
