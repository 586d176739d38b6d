"""C++ names as the source spells them, and sites in the user's own code."""
import csv
import re

from screen import ScreenTest
from support import PROGRAMS, CommandTest, main, needs

MAP_NODE = "node of std::map<int, Product>"
HASH_NODE = "node of std::unordered_map<std::string, Product>"
FULL_SPELLING = re.compile(r"__cxx11|basic_string<|_Rb_tree_node|_Hash_node|_Hashtable|_Vector_base|_M_impl|> >")


def record(test, compiler):
    program = test.compile("library_types.cc", "-std=c++17", compiler=compiler)
    test.dtprof("record", "--simulate", "-o", "perf.data", program)


@needs("valgrind", "g++")
class Gcc(CommandTest):
    compiler = "g++"

    def setUp(self):
        super().setUp()
        record(self, self.compiler)

    def report(self, *arguments):
        return self.dtprof("report", "--dsos=program", "--event=Dr", *arguments).stdout

    def test_one_recording(self):
        for check in [self.check_names, self.check_both_spellings, self.check_own_lines, self.check_declaration]:
            with self.subTest(check.__name__):
                check()

    def check_names(self):
        members = self.report("-s", "typeoff")
        for row in [MAP_NODE, HASH_NODE, "node of std::set<long>", "std::string +0x8 (_M_string_length)",
                    "(vector._M_start)", "(deque._M_start._M_cur)", "(list._M_node._M_next)", "(shared._M_ptr)",
                    "(unique)", "(optional.stock)", "(variant.get<1>.stock)", "(function._M_invoker)",
                    "(tuple.get<2>.stock)", "(atomic)", "Ring<long> +", "Ring<long, 8> +"]:
            self.assertIn(row, members)
        self.assertEqual(members, self.report("-s", "typeoff"), "from the cache")
        layout = self.report("--type=Shop")
        for name in ["map<int, Product>", "set<long>", "unordered_map<std::string, Product>", "list<Product>",
                     "deque<Product>", "vector<std::string>", "string", "shared_ptr<Product>", "unique_ptr<Product>",
                     "optional<Product>", "variant<int, Product>", "tuple<int, long, Product>", "atomic<long>"]:
            self.assertIn(f" std::{name} ", layout)
        self.assertRegex(layout, r"std::function<long ?\(long\)> ")
        self.assertIn("_M_impl", self.report("--type=Shop", "--unfold"))
        for text in [members, layout, self.report("--type=Shop", "--html=-"),
                     self.dtprof("annotate", "in_products").stdout,
                     self.dtprof("diff", "perf.data", "perf.data", "--dsos=program", "--event=Dr").stdout]:
            self.assertNotRegex(text, FULL_SPELLING)

        self.assertEqual(len(re.findall(re.escape(HASH_NODE) + r"(?:  \[.*)?$", self.report(), re.M)), 1)

    def check_both_spellings(self):
        for short, part in [(MAP_NODE, "_Rb_tree_node<"), ("std::string", "basic_string<char, "),
                            ("std::unordered_map<std::string,Product>", "std::hash<"), ("Ring<long>", ", 4, void>")]:
            found, = self.json("report", f"--type={short}")["types"]
            self.assertIn(part, found["name"])
            self.assertEqual(self.json("report", "--type=" + found["name"])["types"], [found])
        self.assertTrue(any("_Rb_tree_node<" in cell for row in csv.reader(self.report("--csv").splitlines())
                            for cell in row))
        self.assertIn("Ring<long", self.dtprof("layout", "Ring<long>").stdout)
        function = re.search(r"std::unordered_map<std::string, Product>::\w+$", self.report("-s", "sym"), re.M)[0]
        self.assertIn(function, self.report("-s", "sym", f"--symbols={function}"))
        self.assertIn(function, self.dtprof("annotate", function).stdout)

    def check_declaration(self):
        declaration = re.search(r"^struct Shop {.*?^};", self.dtprof("layout", "Shop").stdout, re.M | re.S)[0]
        self.assertIn("std::unordered_map<std::string, Product> products;", declaration)
        source = (PROGRAMS / "library_types.cc").read_text()
        (self.folder / "new.cc").write_text(re.sub(r"(?ms)^struct Shop {.*?^};", declaration, source))
        self.tool(self.compiler, "-std=c++17", "-fsyntax-only", self.folder / "new.cc")

    def check_own_lines(self):
        lines = ("-s", "srcline", "--symbols=in_map")
        self.assertNotIn("stl_tree.h", self.report(*lines))
        self.assertIn("library_types.cc:", self.report(*lines))
        self.assertIn("stl_tree.h", self.report(*lines, "--library-frames"))
        self.assertIn("stl_tree.h", self.report(*lines, "--json"))
        self.assertNotIn("stl_tree.h", self.dtprof("annotate", "in_map").stdout)
        self.assertIn("stl_tree.h", self.dtprof("annotate", "in_map", "--library-frames").stdout)


@needs("valgrind", "clang++")
class Clang(Gcc):
    compiler = "clang++"


@needs("valgrind")
class Sysroot(CommandTest):
    def test_its_headers_are_not_the_users_code(self):
        headers = self.folder / "sysroot/usr/include"
        headers.mkdir(parents=True)
        (headers / "get.h").write_text("static inline int get(volatile int *number) { return *number; }")
        (self.folder / "own.c").write_text("#include <get.h>\nint number;\nint main(void) { return get(&number); }")
        program = self.compile(self.folder / "own.c", f"-I{headers}")
        self.dtprof("record", "--simulate", "-o", "perf.data", program)
        lines = ("report", "-s", "srcline", "--symbols=main")
        self.assertNotIn("get.h", self.dtprof(*lines).stdout)
        self.assertIn("get.h", self.dtprof(*lines, "--library-frames").stdout)


@needs("valgrind", "g++")
class UnitsThatDisagree(CommandTest):
    def test_a_name_does_not_depend_on_other_recordings(self):
        ring = "template <class T, int N = 4> struct Ring { T slots[N]; volatile long head; };\n"
        (self.folder / "brief.cc").write_text(ring + "long brief(Ring<long> *ring) { return ring->head; }")
        (self.folder / "full.cc").write_text(ring + """
            long brief(Ring<long, 4> *);
            __attribute__((noipa)) long full(Ring<long, 4> *ring) { return ring->head; }
            int main(int count, char **) { return (count > 1 ? brief : full)(new Ring<long, 4>()); }""")
        program = self.compile(self.folder / "full.cc", "brief.cc", compiler="g++")
        self.dtprof("record", "--simulate", "-o", "full.data", program)
        self.dtprof("record", "--simulate", "-o", "brief.data", program, "brief")

        def report(name):
            return self.dtprof("report", "-i", name, "--dsos=program", "-s", "type").stdout
        cold = report("full.data")
        self.assertIn("Ring<long, 4>", cold)
        self.assertIn("Ring<long>", report("brief.data"))
        self.assertEqual(report("full.data"), cold)


@needs("valgrind", "g++", "tmux")
class Viewer(ScreenTest):
    def test_it_opens_on_the_hottest_type(self):
        self.build()
        self.start()
        self.data.sample(0x10, 90)
        self.hit("walk", "fd", 10)
        self.finish()
        self.open("report")
        self.see("90.00")
        self.see_selected("struct conn")

    def test_the_librarys_frames_are_a_key_away(self):
        record(self, "g++")
        self.open("report", f"--type={MAP_NODE}", size=(160, 40))
        self.press("Enter")
        self.see(MAP_NODE, "library_types.cc:", "own line", without="inlined at")
        self.press("l")
        self.see("stl_tree.h:", "inlined at", without="own line")
        self.press("y")
        self.see_selected("_Base_ptr _M_")


if __name__ == "__main__":
    main()
