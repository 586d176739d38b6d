"""Debug information that could be taken for another function's, type's or line's."""
import json
import os

import support
from perfdata import PerfData

APPLE = "struct apple { long id, weight; };\n"
TRAIN = "struct train { long id, speed; };\n"
WEIGHT = APPLE + "__attribute__((noinline)) long weight_of(struct apple *p) { return p->weight; }\n"
SPEED = TRAIN + "__attribute__((noinline)) long speed_of(struct train *p) { return p->speed; }\n"


class DwarfTest(support.CommandTest):
    def build(self, command, *sources, suffix="c"):
        """Links a library from one file for each source, and resolves all of it."""
        names = [f"{number}.{suffix}" for number in range(len(sources))]
        for name, source in zip(names, sources):
            (self.folder / name).write_text(source + "\n")
        compiler, *flags = command.split()
        usual = ["-O", "-g", "--crate-type=cdylib"] if compiler == "rustc" else ["-O2", "-g", "-fPIC", "-shared"]
        self.tool(compiler, *usual, *flags, *names, "-o", "library")
        output = self.dtprof("resolve", "--all", "--json", "library").stdout
        self.rows = [json.loads(line) for line in output.splitlines()]

    def members(self, *functions):
        return sorted({f"{row['type']} {row['member']}" for row in self.rows
                       if row.get("member") and any(name in row["function"] for name in functions)})


class Folding(DwarfTest):
    def assert_shared(self, *functions):
        self.assertEqual(self.members(*functions), [])
        self.assertIn("shared-code", [row.get("cause") for row in self.rows if row["function"] in functions])

    def check_linker(self, command):
        command += " -ffunction-sections -Wl,--icf=all,-Bsymbolic -fvisibility=protected"
        for sources in [WEIGHT + SPEED], [WEIGHT, SPEED]:
            self.build(command, *sources)
            self.assert_shared("weight_of", "speed_of")

        self.build(command, WEIGHT, WEIGHT.replace("weight_of", "mass_of"))
        self.assertEqual(self.members("weight_of", "mass_of"), ["struct apple weight"])

        self.build(command, APPLE + "long weight_of(void *p) { struct apple *a = p; return a->weight; }",
                   TRAIN + "long speed_of(void *p) { struct train *t = p; return t->speed; }")
        self.assert_shared("weight_of", "speed_of")

        static = "static __attribute__((noinline)) long get(struct %s *p) { return p->%s; } void *%s(void) { return get; }"
        self.build(command, APPLE + static % ("apple", "weight", "one"), TRAIN + static % ("train", "speed", "two"))
        self.assert_shared("get")

        self.build(command, WEIGHT + SPEED + "long call(void *p) { return speed_of(p) + ((long *)p)[1]; }")
        self.assertNotIn("struct apple weight", self.members("call"))

    @support.needs("clang", "ld.lld")
    def test_lld(self):
        self.check_linker("clang -fuse-ld=lld")
        self.check_linker("gcc -fno-ipa-icf -fuse-ld=lld")

    @support.needs("ld.gold")
    def test_gold(self):
        self.check_linker("gcc -fno-ipa-icf -fuse-ld=gold")

    @support.needs("rustc")
    def test_rustc(self):
        self.build("rustc", """
            pub struct Apple { id: u64, weight: u64 }
            pub struct Train { id: u64, speed: u64 }
            #[no_mangle] pub fn weight_of(p: &Apple) -> u64 { p.weight * 3 + p.id }
            #[no_mangle] pub fn speed_of(p: &Train) -> u64 { p.speed * 3 + p.id }""", suffix="rs")
        self.assert_shared("weight_of", "speed_of")

    def test_gcc(self):
        body = "static __attribute__((noinline)) long %s(struct %s *p) { return use(p) + ((long *)p)[1]; }"
        self.build("gcc -fno-ipa-sra", APPLE + TRAIN + "long use(void *);" + body % ("weight_of", "apple") +
                   body % ("speed_of", "train") + "long both(void *a, void *b) { return weight_of(a) + speed_of(b); }")
        self.assert_shared("weight_of", "speed_of")

    def test_a_jump_that_gcc_leaves(self):
        body = "long %s(struct %s *p) { return use(p) * use(p) * use(p) * use(p) * use(p) + ((long *)p)[1]; }"
        self.build("gcc -fvisibility=protected", APPLE + TRAIN + "long use(void *);" +
                   body % ("weight_of", "apple") + body % ("speed_of", "train"))
        self.assert_shared("weight_of", "speed_of")

    def test_gcc_folds_functions_whose_types_agree(self):
        helper = "static long get(struct train *t) { return t->speed; }"
        body = "long %s(struct apple *p) { return use(p) * use(p) * use(p) * use(p) * get(next()) + p->weight; }"
        self.build("gcc -fvisibility=protected", APPLE + TRAIN + "long use(void *); void *next(void);" + helper +
                   body % "weight_of" + body % "mass_of")
        self.assertEqual(self.members("weight_of", "mass_of"), ["struct apple weight", "struct train speed"])

    def test_aliases_keep_their_types(self):
        self.build("gcc", WEIGHT + 'long other_name(void *) __attribute__((weak, alias("weight_of")));')
        self.assertEqual(self.members("weight_of", "other_name"), ["struct apple weight"])

    @support.needs("g++")
    def test_constructors_and_copies_keep_their_types(self):
        shared = "struct Box { Box(); long size; __attribute__((noipa)) long get() { return size; } };\n"
        self.build("g++", shared + "Box::Box() : size(1) {} long one(Box *b) { return b->get(); }",
                   shared + "long two(Box *b) { return b->get(); }", suffix="cc")
        self.assertEqual(self.members("Box::Box"), ["Box size"])
        self.assertEqual(self.members("Box::get"), ["Box size"])


class Declarations(DwarfTest):
    @support.needs("clang++-19")
    def test_simple_template_names(self):
        header = """namespace a { struct Wide { long x, y; }; } namespace b { struct Wide { long x, y, z; }; }
            template <class T, int N, class...> struct Cell { Cell(); T head[N]; long value; struct In { In(); T t; long last; }; };
            """
        cells = ["Cell<long, 1>", "Cell<long, 2>", "Cell<a::Wide, 1>", "Cell<b::Wide, 1, char *, Cell<int, 1> >"]
        uses = "".join(f'extern "C" long of{i}({cell} *c, {cell}::In *in) {{ return c->value + in->last; }}\n'
                       for i, cell in enumerate(cells))
        definitions = """template <class T, int N, class... R> Cell<T, N, R...>::Cell() {}
            template <class T, int N, class... R> Cell<T, N, R...>::In::In() {}
            """ + "".join(f"template struct {cell};" for cell in cells)
        for flags in "", "-gsimple-template-names":
            self.build("clang++-19 " + flags, header + uses, header + definitions, suffix="cc")
            for i, cell in enumerate(cells):
                self.assertEqual(self.members(f"of{i}"), [f"{cell} value", f"{cell}::In last"])

    @support.needs("g++")
    def test_a_class_from_another_unit_has_its_scopes_and_its_parts(self):
        header = """namespace a { struct Part { virtual ~Part(); long x; };
                namespace b { struct Outer { struct Whole { virtual ~Whole(); Part part; }; }; } }
            """
        self.build("g++", header + 'extern "C" long get(a::b::Outer::Whole *whole) { return whole->part.x; }',
                   header + "a::b::Outer::Whole::~Whole() {}", header + "a::Part::~Part() {}", suffix="cc")
        self.assertEqual(self.members("get"), ["a::b::Outer::Whole part.x"])

    def test_two_definitions(self):
        one = "struct state { long a, of_one; }; long one(struct state *s) { return s->of_one; }"
        user = "struct state; long three(struct state *s) { return ((long *)s)[1]; }"
        self.build("gcc -flto -fno-ipa-icf", one, one.replace("one", "two"), user)
        self.assertEqual(self.members("three"), [])
        self.assertEqual(self.members("two"), ["struct state of_two"])
        self.build("gcc -flto -fno-ipa-icf", one, one.replace("long one", "long two"), user)
        self.assertEqual(self.members("three"), ["struct state of_one"])

    @support.needs("g++")
    def test_the_cache_keeps_where_records_are_defined(self):
        header = "struct Kitten { virtual ~Kitten(); long age, weight; };\n"
        uses = "".join(f'extern "C" long {name}_of(Kitten *k) {{ return k->{name}; }}\n' for name in ("age", "weight"))
        for number, flags in enumerate(("", "-gsplit-dwarf", "-gdwarf-4 -fdebug-types-section")):
            with self.subTest(flags):
                self.build(f"g++ -fcf-protection=none {flags}", header + uses, header + "Kitten::~Kitten() {}",
                           "struct Mitten { long size; } mitten;", suffix="cc")
                library = (self.folder / "library").rename(self.folder / f"library{number}")

                def member(function, *options):
                    output = self.dtprof("resolve", "--json", *options, library, f"{function}+0").stdout
                    return json.loads(output).get("member")

                self.assertEqual(member("age_of"), "age")
                # Only a run that reads every unit again can see this second Kitten.
                before = library.stat()
                library.write_bytes(library.read_bytes().replace(b"Mitten", b"Kitten"))
                os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
                self.assertEqual(member("weight_of"), "weight")
                if not flags:
                    self.assertIsNone(member("weight_of", "--no-cache"))

    def check_type_units(self, compiler, *forms):
        header = "namespace home { struct Kid { virtual ~Kid(); long age; struct Toy { virtual ~Toy(); long cost; }; }; }\n"
        for flags in forms:
            with self.subTest(flags):
                self.build(f"{compiler} -fdebug-types-section {flags}",
                           header + "long age_of(home::Kid *k, home::Kid::Toy *t) { return k->age + t->cost; }",
                           header + "home::Kid::~Kid() {} home::Kid::Toy::~Toy() {}", suffix="cc")
                self.assertEqual(self.members("age_of"), ["home::Kid age", "home::Kid::Toy cost"])

    @support.needs("g++")
    def test_gcc_type_units(self):
        self.check_type_units("g++", "-gdwarf-4", "-gdwarf-5")

    @support.needs("clang++")
    def test_clang_type_units(self):
        self.check_type_units("clang++", "-gdwarf-4", "-gdwarf-5", "-gdwarf-5 -gsplit-dwarf")

    def test_a_long_chain_of_typedefs(self):
        chain = "".join(f"typedef t{i} t{i + 1};" for i in range(300))
        self.build("gcc", APPLE + "typedef struct apple t0;" + chain + "long get(t300 *p) { return p->weight; }")
        self.assertEqual(self.members("get"), ["struct apple weight"])

    @support.needs("g++")
    def test_nullptr_t(self):
        self.build("g++", "struct S { long a; decltype(nullptr) none; }; void clear(S *s) { s->none = nullptr; }", suffix="cc")
        self.assertEqual(self.members("clear"), ["S none"])


class Discarded(DwarfTest):
    def test_lines(self):
        source = self.folder / "a.c"
        source.write_text("__attribute__((noipa)) long kept(volatile long *p) { return " + "*p + " * 20 + "1; }\n"
                          "int main(void) { long n = 0; return kept(&n); }\n"
                          "void dropped(volatile long *v) {\n" + "++*v;\n" * 3000 + "}\n")
        for version in "345":
            program = self.compile(source, f"-gdwarf-{version}", "-ffunction-sections", "-Wl,--gc-sections")
            data = PerfData()
            image = data.map(program)
            for offset in range(60):
                data.sample(image.at("kept") + offset)
            rows = self.json("report", "-i", data.write(self.folder / "perf.data"), "-s", "srcline")["rows"]
            self.assertEqual(len(rows), 1)
            self.assertRegex(json.dumps(rows), r"a\.c:1\b")

    def test_a_dropped_function_or_array_covers_nothing(self):
        dropped = APPLE + "struct apple crate[9000]; void dropped(volatile struct apple *p) {" + "p->id++;" * 3000 + "}"
        self.build("gcc -fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections",
                   dropped + 'extern struct train { long id, speed; } train; void stop(void *);'
                   '__attribute__((visibility("default"))) long kept(long *p) { stop(p); return train.speed + p[1]; }',
                   TRAIN + "struct train train; void stop(void *p) { train.id = (long)p; }")
        self.assertEqual(self.members("kept"), ["struct train speed"])


class Order(DwarfTest):
    def test_each_function_alone_gets_the_same_answer(self):
        self.build("gcc -flto -fno-ipa-icf", APPLE + TRAIN + """
            long one(int i) { static volatile struct apple own[4]; return own[i].weight; }
            long two(int i) { static volatile struct train own[4]; return own[i].speed; }""",
                   "struct apple; long three(struct apple *p) { return ((long *)p)[1]; }")
        typed = [row for row in self.rows if row.get("member")]
        self.assertGreaterEqual(len(typed), 3)
        for row in typed:
            self.assertEqual(self.json("resolve", "--no-cache", "library", row["address"]), row)


class Fortran(DwarfTest):
    @support.needs("gfortran")
    def test_module(self):
        self.build("gfortran -fno-inline", """module physics
              type particle
                real(8) :: x, grid(2, 3), mass
                character(len=8) :: tag
                real(8), allocatable :: history(:)
                real(8) :: charge
              end type
              type(particle) :: origin, table(10)
              type(particle), allocatable :: heap(:)
            contains
              real(8) function of_argument(i, p)
                type(particle) :: p
                of_argument = p%mass + p%charge + p%history(i) + ichar(p%tag(2:2))
              end function
              real(8) function of_variables()
                of_variables = origin%mass + table(10)%charge
              end function
              real(8) function of_heap(i)
                of_heap = heap(i)%mass
              end function
              real(8) function of_shape(p, i)
                type(particle) :: p(:)
                of_shape = p(i)%mass
              end function
              real(8) function outer(p)
                type(particle) :: p
                outer = inner(p) * 2
              contains
                real(8) function inner(q)
                  type(particle), volatile :: q
                  inner = q%charge
                end function
              end function
            end module""", suffix="f90")
        self.assertEqual(self.members("of_argument"), ["struct particle " + member for member in
                                                       ("charge", "history.base_addr", "history.bounds[]", "mass", "tag[]")])
        self.assertEqual(self.members("of_variables"), ["struct particle charge", "struct particle mass"])
        for function in "of_heap", "of_shape":
            self.assertEqual(self.members(function),
                             ["array descriptor base_addr", "array descriptor bounds[]", "struct particle mass"])
        self.assertEqual(self.members("inner"), ["struct particle charge"])


if __name__ == "__main__":
    support.main()
