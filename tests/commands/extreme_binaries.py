"""Types and functions that no one would write give a result, soon and in bounded memory."""
import struct

import support
from binaries import BinaryTest, needs_x86
from perfdata import PerfData

# DWARF 4 for `f(T p)`, with p in rdi. Each use of a macro is a DIE, and `target` is the type T.
HANDMADE = r"""
.text; .globl f; .type f,@function
f: mov (%rdi),%rax; mov (%rax),%rax; mov 8(%rax),%rax; ret; .size f,.-f
.section .note.GNU-stack
.section .debug_abbrev
.byte 1,0x11,1, 0x13,0x0b, 0x11,0x01, 0x12,0x0b, 0,0
.byte 2,0x2e,1, 0x03,0x08, 0x11,0x01, 0x12,0x0b, 0,0
.byte 3,0x05,0, 0x03,0x08, 0x49,0x13, 0x02,0x18, 0,0
.byte 4,0x0f,0, 0x49,0x13, 0,0,  5,0x16,0, 0x49,0x13, 0,0,  6,0x26,0, 0x49,0x13, 0,0,  7,0x01,0, 0x49,0x13, 0,0
.byte 8,0x13,1, 0x03,0x08, 0x0b,0x0b, 0,0
.byte 9,0x0d,0, 0x03,0x08, 0x49,0x13, 0x38,0x0b, 0,0
.byte 10,0x1c,0, 0x49,0x13, 0,0,  11,0x15,0, 0x49,0x13, 0,0,  0
.macro wrap code, type; .byte \code; .long \type - unit; .endm
.macro pointer type; wrap 4, \type; .endm
.macro typedef type; wrap 5, \type; .endm
.macro const type; wrap 6, \type; .endm
.macro array type; wrap 7, \type; .endm
.macro base type; wrap 10, \type; .endm
.macro function type; wrap 11, \type; .endm
.macro record; .byte 8; .asciz "s"; .byte 16; .endm
.macro member type; .byte 9; .asciz "m"; .long \type - unit; .byte 0; .endm
.section .debug_info
unit: .long end - unit - 4; .short 4; .long 0; .byte 8
.byte 1, 4; .quad f; .byte 11
.byte 2; .asciz "f"; .quad f; .byte 11
.byte 3; .asciz "p"; .long target - unit; .byte 1, 0x55, 0
target: pointer t0
TYPES
.byte 0
end:
"""


@needs_x86
class Extremes(BinaryTest):
    def views(self, program, function="f", megabytes=256):
        """The answer at the function's start, after every view has coped with it, cold and warm."""
        self.record(program, [function])
        for view in (["report", "--type"], ["report", "--type", "--json"], ["report", "-s", "typeoff,typecln,srcline"]):
            self.assertLess(len(self.dtprof(*view, **self.limited(megabytes)).stdout), 50 << 20)
        self.dtprof("cache", "verify")
        return self.rows(program, "--explain", f"{function}+0", **self.limited(megabytes))[0]

    def handmade(self, types):
        return self.compile_text(HANDMADE.replace("TYPES", types), "-g0", "-shared", "-nostdlib", suffix=".s")

    def library(self, source):
        return self.compile_text(source, "-shared", "-fcf-protection=none")

    def test_cyclic_types(self):
        for types in ("t0: typedef t0", "t0: const t1; t1: typedef t0", "t0: array t0", "t0: pointer t0",
                      "t0: record; member t0; member t0; .byte 0", "t0: record; base t0; base t0; .byte 0",
                      "t0: record; member t1; .byte 0; t1: array t0",
                      "t0: record; member t1; .byte 0; t1: pointer t2; t2: function t1"):
            with self.subTest(types):
                self.assertEqual(self.views(self.handmade(types))["access"], "read")

    def test_very_deep_types(self):
        for level in ("typedef {0}", "pointer {0}", "array {0}", "record; member {0}; .byte 0", "record; base {0}; .byte 0"):
            with self.subTest(level):
                types = "".join(f"t{n}: {level.format(f't{n + 1}')}\n" for n in range(30000)) + "t30000: pointer t0"
                self.assertEqual(self.views(self.handmade(types))["access"], "read")

    def test_nesting_that_programs_have_is_followed(self):
        source = "struct s0 { long m; };" + "".join(f"struct s{n + 1} {{ struct s{n} m; }};" for n in range(30))
        answer = self.views(self.library(source + f"long f(struct s30 *p) {{ return p->m{'.m' * 30}; }}"))
        self.assertEqual((answer["type"], answer["member"]), ("struct s30", "m" + ".m" * 30))

    def test_unions_that_double_at_each_level(self):
        types = "".join(f"t{n}: record; member t{n + 1}; member t{n + 1}; .byte 0\n" for n in range(50)) + "t50: pointer t0"
        self.assertEqual(self.views(self.handmade(types))["access"], "read")

    def test_a_struct_of_a_gigabyte(self):
        program = self.library("struct big { struct { char c; } cells[1 << 30]; long last; };"
                               "long f(struct big *p) { return p->last; }")
        answer = self.views(program, megabytes=64)
        self.assertEqual((answer["type"], answer["offset"], answer["member"]), ("struct big", 1 << 30, "last"))

    def record_members(self, members):
        """A sample on each member of a struct, which straight-line code reads in turn."""
        names = ", ".join(f"m{n}" for n in range(members))
        reads = f".set n, 0; .rept {members}; %{{disp32%}} add n(%0),%%eax; .set n, n + 4; .endr"
        program = self.library(f'struct wide {{ int {names}; }};'
                               f'void f(struct wide *p) {{ __asm__ volatile("{reads}" :: "D"(p) : "rax"); }}')
        data = PerfData()
        start = data.map(program).at("f")
        for n in range(members):
            data.sample(start + 6 * n)
        data.write(self.folder / "perf.data")

    def test_layout_declines_a_wide_struct_without_weighing_its_members(self):
        self.record_members(20_000)
        self.assertIn("over 4,096 members", self.dtprof("layout", "wide", "-j1", **self.limited(96)).stdout)

    def test_a_diff_in_json_is_not_held_in_memory(self):
        self.record_members(40_000)
        self.dtprof("report")
        diff = self.json("diff", "perf.data", "perf.data", "-j1", **self.limited(128))
        self.assertEqual(len(diff["types"][0]["members"]), 40_000)

    @support.needs("g++")
    def test_a_name_that_doubles_at_each_level(self):
        source = """template <class A, class B> struct P {};
            template <int N> struct Deep { using type = P<typename Deep<N - 1>::type, typename Deep<N - 1>::type>; };
            template <> struct Deep<0> { using type = int; };
            template <class T> long get(long *p) { return *p; }
            template long get<Deep<1>::type>(long *);
            template long get<Deep<40>::type>(long *);"""
        program = self.compile_text(source, "-g0", "-shared", "-fno-ipa-icf", suffix=".cc", compiler="g++")
        names = {row["function"] for row in self.rows("--all", program, **self.limited(64))}
        self.assertIn("get<P<int, int> >", names)
        self.assertEqual(len([name for name in names if name.startswith("_Z3get")]), 1)

    def long_function(self, instructions):
        step = r"add 8(%0),%%rax; jz 1f; add %%rax,%%rdx; 1: jc 1b"
        program = self.library('struct pair { long a, b; }; void f(struct pair *p) {'
                               f'__asm__ volatile(".rept {instructions // 4}; {step}; .endr" :: "D"(p) : "rax", "rdx"); }}')
        return self.rows(program, "f+0", **self.limited(512))[0]

    def test_a_function_at_the_limit_is_analysed(self):
        self.assertEqual(self.long_function(260_000)["member"], "b")

    def test_a_function_of_a_million_instructions_is_refused(self):
        self.assertEqual(self.long_function(1_000_000)["cause"], "too-large")

    def test_debug_sections_that_expand_without_end(self):
        program = self.ledger("-gz=zlib")
        image = program.read_bytes()
        offset = next(int(line.split()[5], 16) for line in self.tool("objdump", "-h", program).splitlines()
                      if ".debug_info" in line)
        program.write_bytes(image[:offset + 8] + struct.pack("<Q", 1 << 40) + image[offset + 16:])
        self.assertIn("would expand", self.dtprof("resolve", program, "post+0", **self.limited(64)).stderr)


support.main()
