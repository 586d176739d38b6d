"""layout --patch and sharing --patch: the text that moves, what holds it, and what is refused."""
import json
import os
import re
import subprocess

from perfdata import PerfData
from support import DTPROF, CommandTest, main, needs

# The first access of each function is the sampled one.
C_USER = """
#include "record.h"
long use(struct s *s) { return s->a + s->b; }
void write_a(struct s *s) { s->a = 1; }
void write_b(struct s *s) { s->b = 1; }
"""
CXX_USER = """
#include "record.h"
extern "C" long use(%s *s) { return s->sum(); }
"""
FAR_APART = "struct s {\n\tlong a;\n\tchar cold[128];\n\tlong b;\n};\n"


class Patch(CommandTest):
    def build(self, header, *flags, user=C_USER, compiler="gcc"):
        (self.folder / "record.h").write_bytes(header.encode())
        self.source = self.folder / ("user.cc" if "++" in compiler else "user.c")
        self.source.write_text(user)
        self.rebuild = lambda *more: self.compile(
            self.source, "-shared", "-fPIC", "-fcf-protection=none", "-Wall", "-Werror", *flags, *more,
            compiler=compiler)
        self.data = PerfData()
        self.program = self.data.map(self.rebuild())

    def record(self):
        self.data.sample(self.program.at("use"), 50)
        self.data.write(self.folder / "perf.data")

    def apply(self, *command):
        """Returns the patched header, which compiles."""
        header = self.folder / "record.h"
        before = header.read_bytes()
        done = self.dtprof(*command, "--patch", text=False)
        self.said = done.stderr.decode()
        self.assertEqual(header.read_bytes(), before)
        (self.folder / "fix.patch").write_bytes(done.stdout)
        self.tool("patch", "-p1", "--binary", "-i", "fix.patch")
        self.rebuild()
        return header.read_bytes().decode()

    def patched(self, header, *flags, name="s", **options):
        self.build(header, *flags, **options)
        self.record()
        return self.apply("layout", name)

    def patched_class(self, header, name="s", *flags):
        return self.patched(header, *flags, name=name, user=CXX_USER % name, compiler="g++")

    def refusal(self, *arguments, status=1):
        done = self.dtprof("layout", "--patch", *arguments, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def assert_gathered(self):
        self.assertRegex(self.said, r"hot cache lines [2-9] -> 1")


@needs("patch", "diff")
class Text(Patch):
    def test_comments_and_flags_go_with_their_member(self):
        b = ("\t/* above b */\n\t// and more\n\t_Atomic long b; /* beside b */\n\t\t\t/* and on */\n"
             "#define B_FLAG \\\n\t1\n")
        cold = "\t/* above cold */\n\tchar cold[64];\n\tchar colder[64];\n\tchar coldest[64];\n"
        patched = self.patched("struct s {\n\tlong a; // a\n" + cold + b + "\tlong z[9];\n};\n", "-gdwarf-4")
        self.assert_gathered()
        for text in (b, cold, "\tlong a; // a\n"):
            self.assertIn(text, patched)

    def test_line_ends_stay_as_they_are(self):
        header = FAR_APART.replace("b;", "b; // b").replace("\n", "\r\n").rstrip()
        patched = self.patched(header)
        self.assert_gathered()
        self.assertEqual(sorted(patched.split("\n")), sorted(header.split("\n")))
        self.assertTrue(patched.endswith("\r\n};"))

    def test_a_record_on_one_line(self):
        self.patched("struct s { long a; char cold[128]; long b; };\n")
        self.assert_gathered()

    def test_conditions_and_macros(self):
        either = "#if WIDE\n\tlong long b;\n#else\n\tCOUNTER(b);\n#endif\n"
        absent = "#ifdef TRACE\n\tint traced;\n#endif\n"
        patched = self.patched("#define COUNTER(name) long name\n#define HEAD long x, y;\n"
                               "struct s {\n\tHEAD\n\tlong a;\n\tchar cold[128];\n" + absent + either + "};\n")
        self.assert_gathered()
        self.assertIn(either, patched)
        self.assertIn(absent, patched)
        self.rebuild("-DWIDE", "-DTRACE")

    def test_a_member_takes_its_condition_out_of_a_group(self):
        patched = self.patched("struct s {\n\tlong a;\n#ifndef SMALL\n\tchar cold[128];\n\tlong b; /* b */\n"
                               "\tchar colder[128];\n#endif\n};\n")
        self.assert_gathered()
        self.assertEqual(self.tool("gcc", "-E", "-P", "-DSMALL", "record.h").split(), "struct s { long a; };".split())
        self.assertIn("\tlong b; /* b */\n", patched)

    def test_the_members_show_which_conditions_held(self):
        members = "".join(f"#if defined(HAS_{name})\n\tlong {name}[9];\n#endif\n" for name in "xyz")
        self.patched("struct s {\n\tlong a;\n" + members + "\tlong b;\n};\n", "-DHAS_x", "-DHAS_z")
        self.assertIn("built with -DHAS_x -DHAS_z\n", self.said)
        self.assert_gathered()

    def test_a_heading_stays_with_its_paragraph(self):
        patched = self.patched("struct s {\n\tlong x;\n\n\t/* statistics */\n\tlong a; /* a */\n\tlong c[8];\n"
                               "\tlong d[8];\n\tlong e[8];\n\n\tlong b;\n};\n")
        self.assert_gathered()
        self.assertIn("/* statistics */\n\tlong c[8];", patched)

    def test_declarators_are_parted(self):
        patched = self.patched("struct s {\n\tlong *p, a, cold[16], b, *q[16]; /* all */\n};\n")
        self.assert_gathered()
        self.assertEqual(patched.count("/* all */"), 1)
        self.assertRegex(patched, r"long [^;]*\*q\[16\]")

    def test_bit_fields_and_anonymous_unions_move_whole(self):
        union = "\tunion {\n\t\tlong b;\n#ifdef X\n\t\tint x;\n#endif\n\t\tvoid *p;\n\t};\n"
        bits = "\tunsigned f : 1;\n\tunsigned : 0;\n\tunsigned g : 2;\n"
        patched = self.patched("struct s {\n\tlong a;\n" + bits + "\tchar cold[128];\n" + union + "};\n")
        self.assert_gathered()
        self.assertIn(union, patched)
        self.assertIn(bits, patched)

    def test_a_member_stays_after_what_it_needs(self):
        patched = self.patched("struct s {\n\tlong a;\n\tchar cold[128];\n\tenum kind { ONE } kinds[32];\n"
                               "\tenum kind b;\n};\n")
        self.assert_gathered()
        self.assertLess(patched.index("kinds"), patched.index("kind b"))

    def test_nothing_passes_a_macro_that_the_body_uses(self):
        header = "struct s {\n\tlong a;\n\tchar cold[128];\n\n#define T long\n\tchar colder[128];\n\tT b;\n};\n"
        patched = self.patched(header)
        self.assertIn("colder stays in its place", self.said)
        self.assertLess(patched.index("#define T"), patched.index("T b"))

    def test_a_header_that_a_macro_makes_stays_first(self):
        patched = self.patched("#define HEAD long a; char cold[128]\nstruct s {\n\tHEAD;\n\tchar colder[64];\n"
                               "\tlong b;\n};\n")
        self.assertIn("a stays in its place", self.said)
        self.assertIn("struct s {\n\tHEAD;\n", patched)

    def test_a_header_of_macros_alone_is_found(self):
        (self.folder / "generated").mkdir()
        (self.folder / "generated/sizes.h").write_text("#define COLD 128\n")
        self.patched("#include <sizes.h>\n" + FAR_APART.replace("128", "COLD"), "-Igenerated")
        self.assert_gathered()

    def test_a_typedef_of_a_nameless_struct(self):
        self.patched("typedef " + FAR_APART.replace("struct s", "struct").replace("};", "} s_t;"),
                     name="s_t", user=C_USER.replace("struct s", "s_t"))
        self.assert_gathered()

    def test_false_sharing(self):
        self.build("struct s {\n\tlong a, b; /* counters */\n};\n", user=C_USER + """#include <stdlib.h>
struct s *plain(void) { return malloc(sizeof(struct s)); }
struct outer { int n; struct s s; } *held(void) { return (struct outer *)calloc(1, sizeof(struct outer)); }
struct s *aligned(void) { return aligned_alloc(64, sizeof(struct s)); }
long *other(void) { return malloc(8); }
""")
        for _ in range(50):
            for thread, function in enumerate(("write_a", "write_b")):
                self.data.sample(self.program.at(function), tid=thread + 1, cpu=thread, address=0x1000 + 8 * thread)
        self.data.write(self.folder / "perf.data")
        self.assertEqual(self.apply("sharing"),
                         "struct s {\n\tlong a; /* counters */\n\t__attribute__((aligned(64))) long b;\n};\n")
        self.assertIn("aligned_alloc", self.said)
        self.assertEqual(re.findall(r"user.c:(\d+): this allocation", self.said), ["7", "8"])

    def test_members_that_are_indexed_as_an_array_stay(self):
        header = "struct s {\n\tlong a, x, y;\n\tchar cold[128];\n\tlong b;\n};\n"
        for element in ("(&s->x)[i]", "*(&s->x + i)"):
            with self.subTest(element):
                self.build(header, user=C_USER + "long at(struct s *s, int i) { return %s; }\n" % element)
                self.record()
                said = self.dtprof("layout", "--patch", "s").stderr
                self.assertEqual(said.count("indexed as an element"), 2, said)

    def test_an_option_cannot_pass_as_the_value_of_another(self):
        self.build(FAR_APART)
        self.record()
        self.apply("layout", "s", "--cflags=-isystem-after -D -MD -isystem-after -D -MFwritten -I")
        self.assert_gathered()
        self.assertFalse((self.folder / "written").exists())

    def test_neighbours_with_false_sharing(self):
        self.build("struct s {\n\tlong a, b;\n};\n")
        for _ in range(50):
            for thread in (0, 1):
                self.data.sample(self.program.at("write_a"), tid=thread + 1, cpu=thread, address=0x1000 + 16 * thread)
        self.data.write(self.folder / "perf.data")
        self.assertEqual(self.apply("sharing"), "struct s {\n\tlong a, b;\n} __attribute__((aligned(64)));\n")


@needs("patch", "diff", "g++")
class Classes(Patch):
    def test_access_is_kept(self):
        self.patched_class("class s {\npublic:\n\tlong sum() const { return a + b; }\n\tlong a;\nprotected:\n"
                           "\tchar cold[64];\n\tchar colder[64];\nprivate:\n\tlong b = 1;\n};\n")
        self.assert_gathered()
        with self.source.open("a") as source:
            source.write("template <class T> concept has_a = requires(T t) { t.a; };\n"
                         "template <class T> concept has_b = requires(T t) { t.b; };\n"
                         "struct d : s { char f() { return cold[0] + colder[0]; } };\n"
                         "static_assert(has_a<s> && !has_b<s>);\n")
        self.rebuild("-std=c++20")

    def test_a_template_in_a_namespace(self):
        self.patched_class("namespace n {\ntemplate <class T> struct s {\n\tusing cell = T;\n\tcell a;\n"
                           "\tchar cold[128];\n\tcell b;\n\tT sum() { return a + b; }\n};\n}\n", "n::s<long int>")
        self.assert_gathered()

    def test_default_initialisers_keep_their_order(self):
        patched = self.patched_class("struct s {\n\tlong a = 1;\n\tlong cold[16] = { 2 };\n\tlong b = cold[0];\n"
                                     "\tlong sum() { return a + b; }\n};\n")
        self.assertLess(patched.index("cold[16]"), patched.index("long b"))

    def test_so_do_those_that_this_build_leaves_out(self):
        patched = self.patched_class("struct s {\n\tlong a = 1;\n#ifdef X\n\tlong x = a;\n#endif\n"
                                     "\tlong cold[16];\n\tlong b;\n\tlong sum() { return a + b; }\n};\n")
        self.assert_gathered()
        self.assertLess(patched.index("long a"), patched.index("long x"))

    def test_a_private_anonymous_union(self):
        self.patched_class("class s {\n\tunion { long a; int i; };\npublic:\n\tchar cold[64];\n\tchar colder[64];\n"
                           "\tlong b;\n\tlong sum() { return a + b; }\n};\n")
        self.assert_gathered()


@needs("patch", "diff")
class Refusals(Patch):
    def test_a_source_that_is_newer_than_the_binary(self):
        self.build(FAR_APART)
        self.record()
        later = (self.folder / "program").stat().st_mtime + 5
        os.utime(self.folder / "record.h", (later, later))
        self.assertIn("record.h is newer than", self.refusal("s"))

    @needs("clang")
    def test_a_source_with_another_checksum(self):
        self.build(FAR_APART, "-gdwarf-5", compiler="clang")
        self.record()
        self.assertIn("+++ b/record.h", self.dtprof("layout", "--patch", "s").stdout)
        (self.folder / "record.h").write_text(FAR_APART + "/* later */\n")
        os.utime(self.folder / "record.h", (1, 1))
        self.assertIn("MD5", self.refusal("s"))

    def test_a_system_header(self):
        self.build("#include <sys/resource.h>\n", user='#include "record.h"\n'
                   "long use(struct rusage *u) { return u->ru_maxrss + u->ru_nivcsw; }\n")
        self.record()
        self.assertIn("system header", self.refusal("rusage"))

    def test_a_record_that_a_macro_defines(self):
        self.build("#define RECORD struct s { long a; char cold[128]; long b; }\nRECORD;\n")
        self.record()
        self.assertIn("record.h:2: macros", self.refusal("s"))

    def test_the_flags_of_the_build(self):
        self.build(FAR_APART.replace("128", "COLD"), "-DCOLD=128")
        self.record()
        self.assertIn("--cflags", self.refusal("s"))
        patch = self.dtprof("layout", "--patch", "s", "--cflags", "-D COLD=128").stdout
        self.assertTrue(re.search(r"^\+\tlong [ab];", patch, re.M))
        (self.folder / "compile_commands.json").write_text(json.dumps([{
            "directory": str(self.folder), "file": "user.c", "command": "gcc -DCOLD=128 -MD -MF deps -c user.c"}]))
        self.assertEqual(self.dtprof("layout", "--patch", "s").stdout, patch)
        self.assertFalse((self.folder / "deps").exists())

    def test_names_are_relative_to_the_current_folder(self):
        for folder in ("my build", "lib"):
            (self.folder / folder).mkdir()
        (self.folder / "lib/inner.h").write_text(FAR_APART)
        self.build("#include <inner.h>\n", "-Ilib")
        self.record()
        self.assertIn("run dtprof at the top", subprocess.run(
            [DTPROF, "layout", "--patch", "s", "-i", "../perf.data"], cwd=self.folder / "my build", env=self.env,
            capture_output=True, text=True).stderr)
        (self.folder / "compile_commands.json").write_text(json.dumps([{
            "directory": str(self.folder / "my build"), "file": str(self.source),
            "command": "gcc -I../lib -c ../user.c"}]))
        self.assertIn("+++ b/lib/inner.h\n", self.dtprof("layout", "--patch", "s").stdout)

    def test_misuse(self):
        self.assertIn("needs a TYPE", self.refusal(status=2))
        self.assertIn("--json", self.refusal("s", "--json", status=2))


if __name__ == "__main__":
    main()
