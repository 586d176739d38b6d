"""The type flow, on patterns whose right answers are known."""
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

    def scalars(self, rows):
        return [(row["type"], row.get("var")) for row in rows if "type" in row and "member" not in row]


class C(FlowTest):
    def check(self, *flags, **options):
        for source in ("pointers.c", "bit_fields.c"):
            found = self.library(source, *flags, **options)
            text = (support.PROGRAMS / source).read_text()
            expected = re.findall(r"/\* touches:(.*) \*/\nKEEP [^(]*?(\w+)\(", text)
            self.assertEqual(len(expected), text.count("/* touches:"))
            for members, function in expected:
                with self.subTest(function, flags=flags):
                    named = {f"{name.split()[-1]}.{member}" for name, member in self.members(found[function])}
                    self.assertEqual(named, set(members.split()))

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

    def test_scalars_say_where_they_came_from(self):
        found = self.library("pointers.c")
        for function, scalar in {"scalar_global": ("long unsigned int", "ticks"),
                                 "scalar_by_alias": ("long unsigned int", "ticks"),
                                 "scalar_through_member": ("byte", "*page.data"),
                                 "scalar_through_helper": ("byte", "*page.data"),
                                 "scalar_of_parameter": ("unsigned char", "*record")}.items():
            self.assertEqual(self.scalars(found[function]), [scalar], function)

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
