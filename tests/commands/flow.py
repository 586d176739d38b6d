"""The type flow, on patterns whose right answers are known."""
import collections
import re

import support
from binaries import BinaryTest, needs_x86
from recordings import RecordingTest, needs_perf

ARM64 = "aarch64-linux-gnu-gcc"


class FlowTest(BinaryTest):
    def by_function(self, program):
        """{function: its answers}, with a cold part under its function."""
        found = {}
        for row in self.rows("--all", program):
            found.setdefault(row["function"].split(".")[0], []).append(row)
        return found

    def library(self, source, *flags, **options):
        return self.by_function(self.compile(source, "-shared", "-fPIC", *flags, **options))

    def members(self, rows):
        return {(row["type"], row["member"]) for row in rows if "member" in row}

    def names(self, rows):
        return {f"{name.split()[-1]}.{member}" for name, member in self.members(rows)}

    def scalars(self, rows):
        return [(row["type"], row.get("var")) for row in rows if "type" in row and "member" not in row]


class C(FlowTest):
    def check(self, *flags, **options):
        for source in ("pointers.c", "bit_fields.c", "extensions.c", "neighbours.c"):
            found = self.library(source, *flags, **options)
            text = (support.PROGRAMS / source).read_text()
            expected = re.findall(r"/\* touches:(.*) \*/\nKEEP [^(]*?(\w+)\(", text)
            self.assertEqual(len(expected), text.count("/* touches:"))
            for members, function in expected:
                with self.subTest(function, flags=flags):
                    self.assertEqual(self.names(found[function]), set(members.split()))

    def test_gcc(self):
        for flags in (["-O1"], ["-O2"], ["-O3", "-fno-tree-vectorize"], ["-Os"], ["-gdwarf-4", "-flto"]):
            self.check(*flags)

    def test_unoptimised(self):
        self.check("-O0")

    @support.needs("clang")
    def test_clang(self):
        self.check(compiler="clang")

    @support.needs(ARM64)
    def test_arm64(self):
        self.check(compiler=ARM64)

    def check_casts(self, **options):
        found = self.library("casts.c", "-O2", **options)
        text = (support.PROGRAMS / "casts.c").read_text()
        allowed = re.findall(r"/\* may touch:(.*) \*/\nKEEP [^(]*?(\w+)\(", text)
        self.assertEqual(len(allowed), text.count("/* may touch:"))
        for members, function in allowed:
            with self.subTest(function):
                self.assertLessEqual(self.names(found[function]), set(members.split()))
        self.assertLessEqual({"point.y", "point.z"}, self.names(found["reused"]))
        self.assertIn("block.next", self.names(found["released"]))

    def test_a_cast_gives_the_right_member_or_none(self):
        self.check_casts()

    @support.needs("clang")
    def test_a_cast_gives_the_right_member_or_none_with_clang(self):
        self.check_casts(compiler="clang")

    def test_scalars_say_where_they_came_from(self):
        found = self.library("pointers.c")
        for function, scalar in {"scalar_global": ("long unsigned int", "ticks"),
                                 "scalar_by_alias": ("long unsigned int", "ticks"),
                                 "scalar_through_member": ("byte", "*page.data"),
                                 "scalar_through_helper": ("byte", "*page.data"),
                                 "scalar_of_parameter": ("unsigned char", "*record")}.items():
            self.assertEqual(self.scalars(found[function]), [scalar], function)

    def test_a_guess_and_what_follows_from_it_are_marked(self):
        source = """struct node { struct node *next; long times[4]; };
            struct leaf { long id, value; };
            struct job { struct leaf *leaf; long id; struct node node; };
            long guessed(struct node *node) { return ((struct job *)((char *)node->next - 16))->leaf->value; }
            long stated(struct job *job) { return job->leaf->value; }"""
        found = self.by_function(self.compile_text(source, "-shared"))
        marks = {name: [(row["member"], row.get("guessed", False)) for row in found[name] if "member" in row]
                 for name in ("guessed", "stated")}
        self.assertEqual(marks, {"guessed": [("next", False), ("leaf", True), ("value", True)],
                                 "stated": [("leaf", False), ("value", False)]})

    def test_members_that_nothing_tells_apart_are_named_together(self):
        source = """struct flags { long id; unsigned char open : 1, dirty : 1, mode : 6; };
            struct many { unsigned char a : 1, b : 1, c : 1, d : 1, e : 1, f : 3; };
            struct event { union { struct { int kind, key; } press; struct { int kind, x; } move; } as; };
            struct stats { char *name; long hits, misses; };
            int run(struct flags *p, int shift) { return ((unsigned char *)p)[8] >> shift; }
            int long_run(struct many *p, int shift) { return *(unsigned char *)p >> shift; }
            int common(struct event *p) { return p->as.move.kind; }
            int arm(struct event *p) { return p->as.move.x; }
            long picked(struct stats *p, _Bool missed) { return (&p->hits)[missed]; }
            long compared(struct stats *p, long a, long b) { return (&p->hits)[a < b]; }
            long beyond(struct stats *p, long i) { return (&p->hits)[i]; }
            long beside_a_bool(struct stats *p, _Bool add, union { long i; char *s; } key)
            { return (&p->hits)[key.i] + add; }"""
        found = self.by_function(self.compile_text(source, "-shared"))
        for function, member in {"run": "open|dirty|mode", "long_run": "a|b|c|d|etc", "arm": "as",
                                 "common": "as.press|move.kind", "picked": "hits|misses",
                                 "compared": "hits|misses"}.items():
            self.assertEqual([row["member"] for row in found[function] if "member" in row], [member])
        self.assertEqual(self.members(found["beyond"]), set())
        self.assertEqual(self.members(found["beside_a_bool"]), set())

    def test_a_type_flows_back_along_a_chain_of_stores(self):
        def last_answer(length):
            pointers = "".join(f"void *p{n} = next();" for n in range(length + 1))
            stores = "".join(f"*(void *volatile *)p{n} = p{n + 1};" for n in reversed(range(length)))
            source = f"""struct node {{ struct node *next; int value; }}; void *next(void);
                int chain(struct node *volatile *head)
                {{ {pointers} {stores} *head = p0; return ((volatile int *)p{length})[2]; }}"""
            rows = self.by_function(self.compile_text(source, "-shared"))["chain"]
            return [row.get("member") or row.get("cause") for row in rows if row["size"] == 4]
        self.assertEqual(last_answer(24), ["value"])
        self.assertEqual(last_answer(100), ["too-large"])

    @needs_x86
    def test_a_constant_beside_an_index_stays_with_its_global(self):
        for sizes in ((64, 16), (16, 64)):
            source = """int first[%d], second[%d];
                int less_one(long i) { return second[i - 1]; }
                int backward(long i) { return first[sizeof(first) / sizeof(int) - 1 - i]; }
                int main(void) { return 0; }""" % sizes
            found = self.by_function(self.compile_text(source, "-fno-pie", "-no-pie", "-fno-toplevel-reorder"))
            self.assertEqual([self.scalars(found[name]) for name in ("less_one", "backward")],
                             [[("int", "second")], [("int", "first")]])

    def test_thousands_of_locals(self):
        def answers(count):
            body = "".join(f"struct pair v{n}; v{n}.second = {n};" for n in range(count))
            source = f"struct pair {{ int first, second; }}; void many(void) {{ {body} }}"
            rows = self.by_function(self.compile_text(source, "-shared", "-O0"))["many"]
            return collections.Counter(row.get("member") or row.get("cause") for row in rows if row["size"] == 4)
        self.assertEqual(answers(3000), {"second": 3000})
        self.assertEqual(answers(8200), {"second": 8192, "too-large": 8})

    def test_a_slot_that_a_loop_changes_through_the_frame_pointer(self):
        source = """struct pair { long first, second; };
            long walk(struct pair *pair, long **others) {
                long *at = &pair->second, sum = 0;
                while (*at) { sum += *at; at = *others++; }
                return sum + pair->first;
            }"""
        rows = self.by_function(self.compile_text(source, "-shared", "-O0"))["walk"]
        self.assertEqual(self.names(rows), {"pair.first"})

    def test_more_spills_than_are_followed(self):
        body = "".join(f"void *v{n} = next(); total += ((struct pair *)v{n})->second;" for n in range(1100))
        source = f"struct pair {{ int first, second; }}; void *next(void); int many(int total) {{ {body} return total; }}"
        rows = self.by_function(self.compile_text(source, "-shared", "-O0"))["many"]
        self.assertEqual({row["cause"] for row in rows if "cause" in row}, {"too-large"})

    @support.needs(ARM64)
    def test_globals_through_literal_pools(self):
        source = """struct pair { long first, second; } one, many[8];
            long get(int i) { return one.first + many[i].second; }
            int main(void) { return 0; }"""
        for flags in ([], ["-mpc-relative-literal-loads"], ["-ffunction-sections", "-fdata-sections"]):
            program = self.compile_text(source, "-mcmodel=large", "-fno-pie", "-no-pie", *flags, compiler=ARM64)
            self.assertEqual({(row["var"], row["member"]) for row in self.by_function(program)["get"] if "var" in row},
                             {("one", "first"), ("many", "second")})

    @support.needs(ARM64)
    def test_a_literal_pool_is_not_code(self):
        source = ".globl get; .type get, %function; get: ldr x0, =0xf9400020f9400020; ret; .ltorg; .size get, . - get\n"
        program = self.compile_text(source, "-shared", "-Wa,--noexecstack", compiler=ARM64, suffix=".s")
        self.assertEqual([row["reason"] for row in self.by_function(program)["get"]], ["table"])

    def test_every_unknown_has_a_cause(self):
        found = self.library("pointers.c")
        for function, cause in (("never_typed", "void-pointer"), ("scrambled", "computed-address"),
                                ("beyond_a_tag", "does-not-fit")):
            self.assertEqual([row["cause"] for row in found[function] if row["reason"] == "unknown-type"], [cause])

    @needs_x86
    def test_a_wide_access_starts_at_its_first_member(self):
        rows = self.library("pointers.c")["wide_copy"]
        self.assertEqual([(row["member"], row["size"], row["var"]) for row in rows],
                         [("depth", 16, "*from"), ("depth", 16, "*to")])

    def test_line_tables_alone_are_no_debug_information(self):
        self.assertEqual({row["reason"] for row in self.library("pointers.c", "-g1")["chain"]}, {"no-debuginfo"})

    @needs_x86
    def test_assembly_code_is_a_cause_of_its_own(self):
        source = self.folder / "fill.s"
        source.write_text(".globl fill\n.type fill, @function\nfill: movq $0, 8(%rdi)\nret\n.size fill, . - fill\n")
        self.assertEqual(self.library(source, "-Wa,--noexecstack")["fill"][0]["cause"], "assembly")

    def test_explain_follows_a_chain_to_its_variable(self):
        address = self.library("pointers.c")["chain"][-1]["address"]
        loaded, variable = self.rows("--explain", "program", address)[0]["evidence"]
        self.assertRegex(loaded, r"points to struct leaf \+8: it is loaded from job.leaf at 0x")
        self.assertRegex(variable, r"points to struct job \+8: it is in the variable job")

    def test_explain_names_backward_evidence(self):
        rows = self.library("pointers.c")["typed_by_return"]
        address = next(row["address"] for row in rows if "member" in row)
        self.assertIn("it is returned at 0x", self.rows("--explain", "program", address)[0]["evidence"][0])


@needs_x86
class Kernel(FlowTest):
    def setUp(self):
        super().setUp()
        self.found = self.by_function(self.compile(
            "kernel.c", "-fno-pie", "-no-pie", "-mcmodel=kernel", "-nostdlib",
            "-Wl,-Ttext-segment=0xffffffff81000000,--entry=start_kernel,--defsym=jiffies=jiffies_64"))

    def test_a_packets_parts(self):
        for function, member in (("fragment_size", ("struct skb_shared_info", "frags[].size")),
                                 ("time_to_live", ("struct iphdr", "ttl"))):
            self.assertEqual(self.members(self.found[function][-1:]), {member})

    def test_a_header_of_either_protocol_has_no_member(self):
        self.assertEqual({name for name, _ in self.members(self.found["either_port"])}, {"struct sk_buff"})

    def test_the_tail_of_a_compound_page(self):
        self.assertEqual(self.members(self.found["tail_flags"]), {("struct page", "flags")})

    def test_jiffies_is_known_by_its_alias(self):
        self.assertEqual(self.scalars(self.found["now"]), [("long unsigned int", "jiffies")])

    def test_types_survive_the_test_of_a_cpu_feature(self):
        self.assertEqual(self.members(self.found["by_feature"]), {("struct page", "flags"), ("struct page", "index")})

    def test_per_cpu_variables(self):
        self.assertEqual(self.members(self.found["queued_on"]), {("struct run_queue", "running")})


MASS = ("physics::Particle", "mass")


class Cxx(FlowTest):
    def check(self, compiler):
        found = self.by_function(self.compile("particles.cc", compiler=compiler))
        self.assertEqual(self.members(found["second_base"]), {("physics::World", "Placed.y")})
        self.assertLessEqual({("physics::Named", "_vptr"), MASS}, self.members(found["virtual_result"]))
        self.assertRegex(found["in_template"][0]["type"], r"^physics::Boxed<long( int)?>$")
        for function in ("total_mass", "owned", "in_list"):
            self.assertIn(MASS, self.members(found[function]), function)
        self.assertEqual([row["member"] for row in found["in_map"] if "type" in row], ["second.mass"])
        self.assertEqual(self.scalars(found["scalar_element"]), [("int", "*World.charges")])

    @support.needs("g++")
    def test_gcc(self):
        self.check("g++")

    @support.needs("clang++")
    def test_clang(self):
        self.check("clang++")


def compile_rust(test):
    test.tool("rustc", "-O", "-g", support.PROGRAMS / "particles.rs", "-o", "program")
    return test.folder / "program"


@support.needs("rustc")
class Rust(FlowTest):
    def test_structs_slices_vectors_boxes_and_variants(self):
        found = self.by_function(compile_rust(self))
        for function in ("total_mass", "slice_element", "iterated", "boxed"):
            self.assertIn(("particles::Particle", "mass"), self.members(found[function]), function)
        self.assertLessEqual({("particles::Shape", "Square.side"), ("particles::Circle", "radius")},
                             self.members(found["variant"]))
        self.assertEqual({row["var"] for row in found["slice_element"] if row.get("member") == "mass"}, {"*particles"})

    def test_a_variant_comes_from_its_tag(self):
        source = support.PROGRAMS / "variants.rs"
        self.tool("rustc", "-O", "-g", "-Awarnings", source, "-o", "program")
        found = self.by_function(self.folder / "program")
        expected = re.findall(r"// touches:(.*)\n#\[no_mangle]\npub fn (\w+)", source.read_text())
        self.assertEqual(len(expected), source.read_text().count("// touches:"))
        for members, function in expected:
            with self.subTest(function):
                self.assertEqual({member for _, member in self.members(found[function])}, set(members.split()))


class Recorded(RecordingTest):
    """The hot member of a container's element, in a program that really ran."""

    def assert_hottest(self, name, event):
        hottest = self.json("report", "-e", event, "-S", "total_mass", "-s", "type,typeoff")["rows"][0]
        self.assertEqual((hottest["type"], hottest["member"]), (name, "mass"))

    def check_sampled(self, program, name):
        self.dtprof("record", "-e", "cpu-clock:u", "--", program, 300)
        self.assert_hottest(name, "cpu-clock")

    def check_simulated(self, program, name):
        self.dtprof("record", "--simulate", "--", program)
        self.assert_hottest(name, "D1mr")

    @needs_perf
    @support.needs("g++")
    def test_a_sampled_vector(self):
        self.check_sampled(self.compile("particles.cc", compiler="g++"), "physics::Particle")

    @support.needs("g++", "valgrind")
    def test_a_simulated_vector(self):
        self.check_simulated(self.compile("particles.cc", compiler="g++"), "physics::Particle")

    @needs_perf
    @support.needs("rustc")
    def test_a_sampled_rust_vec(self):
        self.check_sampled(compile_rust(self), "particles::Particle")

    @support.needs("rustc", "valgrind")
    def test_a_simulated_rust_vec(self):
        self.check_simulated(compile_rust(self), "particles::Particle")


support.main()
