"""The compiler agrees with every offset and size that `dtprof layout` proposes for random structs."""
import json
import os
import random

from perfdata import PerfData
from support import CommandTest, main, needs

SEED = int(os.environ.get("DTPROF_TEST_SEED", "1"))
STRUCTS = 150
QUIET = ["-w", "-Wno-packed-bitfield-compat", "-Wno-psabi"]

C_PRELUDE = """
#include <stddef.h>
typedef unsigned long long __attribute__((aligned(4))) loose_long;
typedef int __attribute__((aligned(16))) tight_int;
typedef float vector __attribute__((vector_size(16)));
enum colour { RED, GREEN };
struct pair { long a; int b; };
struct words { int a, b; };
struct wire { char a; int b; } __attribute__((packed));
struct quietly_packed { long a, b; } __attribute__((packed));
struct wide { int a; } __attribute__((aligned(32)));
struct holds_wide { struct wide a; };
union either { double a; char b[11]; };
#pragma pack(push, 2)
struct halves { char a; long b; };
#pragma pack(pop)
"""
CXX_PRELUDE = C_PRELUDE + """
struct Empty {};
struct HoldsEmpty : Empty { long held; };
struct Plain { long plain_a; char plain_b; };
struct Built { Built() {} long built_a; char built_b; };
struct Virtual { virtual void call() {} int virtual_a; };
struct Deep : Built { char deep_a; };
struct Thin : Plain {};
namespace inner { template <class T> struct Box { T boxed; }; }
"""
SCALARS = ["char", "unsigned char", "short", "int", "unsigned", "long", "float", "double"]
PLAIN = ["void *{}", "const char *const *{}", "long double {}", "__int128 {}", "enum colour {}", "int (*{})(void *, int)",
         "char (*{})[5]", "short {}[3][3]", "char {}[37]", "long {}[9]", "volatile int {}", "float _Complex {}",
         "struct pair {}", "struct words {}[2]", "struct wire {}", "struct quietly_packed {}", "union either {}",
         "struct halves {}", "struct {{ char a; long b; }} {}", "union {{ int {0}_a; char {0}_b[7]; }}",
         "struct {{ short {0}_a; unsigned {0}_b : 3; }}", "struct {{ char a; int b; }} __attribute__((packed)) {}[2]",
         "enum {{ {0}_a = -1, {0}_b = 200 }} {0}", "enum __attribute__((packed)) {{ {0}_a }} {0}", "vector {}",
         "int __attribute__((vector_size(8))) {}"]
ALIGNED = ["loose_long {}", "tight_int {}", "struct wide {}", "struct holds_wide {}", "char {} __attribute__((aligned(8)))",
           "int {} __attribute__((aligned(4)))", "long {} __attribute__((aligned(64)))"]
ONLY_C = ["_Bool {}", "_Atomic int {}", "_Atomic struct words {}"]
ONLY_CXX = ["bool {}", "Empty {}", "HoldsEmpty {}", "Built {}", "inner::Box<short> {}", "int Plain::*{}",
            "void (Virtual::*{})()"]
BASES = ["Empty", "Plain", "Built", "Virtual", "Deep", "Thin", "Plain, Virtual", "Empty, Built", "Built, Plain"]
BIT_FIELDS = {"unsigned char": 8, "unsigned short": 16, "unsigned": 32, "unsigned long": 64}


class Struct:
    """A random declaration, with functions that use some of its members."""

    def __init__(self, number, chance, is_cxx):
        self.tag, self.scalars, self.bit_fields, self.names = f"s{number}", [], [], []
        self.packing = chance.choice([None] * 7 + ["packed", 2, 4])
        self.is_typedef = not is_cxx and chance.random() < 0.2
        self.name = self.tag if is_cxx or self.is_typedef else "struct " + self.tag
        self.has_extras = chance.random() < 0.4
        members = [self.member(chance, is_cxx) for _ in range(chance.randint(0, 16))]
        for _ in range(3):
            members.insert(chance.randint(0, len(members)), self.scalar(chance))
        if not is_cxx and chance.random() < 0.2:
            members.append(chance.choice(["char tail[]", "long tail[]", "int tail[0]", "short tail[1]"]))
        bases = " : " + chance.choice(BASES) if is_cxx and not self.packing and chance.random() < 0.7 else ""
        attribute = "__attribute__((packed))" * (self.packing == "packed")
        attribute += "__attribute__((aligned(16)))" * (chance.random() < 0.1)
        body = "{ " + "; ".join(members) + "; } " + attribute
        self.text = f"typedef struct {body} {self.tag};" if self.is_typedef else f"struct {self.tag}{bases} {body};"
        if isinstance(self.packing, int):
            self.text = f"#pragma pack(push, {self.packing})\n{self.text}\n#pragma pack(pop)"
        self.hot = chance.sample(self.scalars, 3)
        self.is_contended = chance.random() < 0.25

    def fresh_name(self):
        self.names.append(f"{self.tag}_m{len(self.names)}")
        return self.names[-1]

    def scalar(self, chance):
        self.scalars.append(self.fresh_name())
        return f"{chance.choice(SCALARS)} {self.scalars[-1]}"

    def bit_field(self, chance, may_start_unit):
        kind = chance.choice(list(BIT_FIELDS))
        self.bit_fields.append(self.fresh_name())
        boundary = f"{kind} : 0; " * (may_start_unit and chance.random() < 0.15)
        return f"{boundary}{kind} {self.bit_fields[-1]} : {chance.randint(1, BIT_FIELDS[kind] - 1)}"

    def member(self, chance, is_cxx):
        roll = chance.random()
        if roll < 0.45:
            return self.scalar(chance)
        if roll < 0.6:
            return "; ".join(self.bit_field(chance, i and not self.packing) for i in range(chance.randint(1, 4)))
        choices = PLAIN + ALIGNED * self.has_extras
        if not self.packing:
            choices = choices + (ONLY_CXX if is_cxx else ONLY_C)
        return chance.choice(choices).format(self.fresh_name())

    def functions(self):
        return "\n".join(f"void use_{member}({self.name} *p) {{ p->{member} = 1; }}" for member in self.hot)

    def checks(self, proposal):
        """Assertions for the compiler, and statements for the bit-fields, which have no offsetof."""
        assertions = [f"sizeof({self.name}) == {proposal['size_after']}"]
        statements = []
        for member in proposal["members"]:
            name = member["name"]
            if "bit_size" in member:
                bit = member["offset"] * 8 + member["bit_offset"]
                statements.append(f"CHECK_BITS({self.name}, {name}, {bit}, {member['bit_size']})")
            elif name and not member.get("implicit"):
                assertions.append(f"offsetof({self.name}, {name}) == {member['offset']}")
                if member["size"]:
                    assertions.append(f"sizeof((({self.name} *)0)->{name}) == {member['size']}")
        return "".join(f'static_assert({assertion}, "{assertion}");\n' for assertion in assertions), "\n".join(statements)


CHECKER = """
#include <assert.h>
#include <stdio.h>
#include <string.h>
#define CHECK_BITS(type, name, first, count) { \\
    static unsigned char bytes[sizeof(type)] __attribute__((aligned(64))); \\
    ((type *)bytes)->name = -1; \\
    for (size_t bit = 0; bit < 8 * sizeof(type); bit++) \\
        if ((bytes[bit / 8] >> bit %% 8 & 1) != (bit >= first && bit < first + count)) { puts(#name); break; } }
%s
int main(void) { %s }
"""


class RandomStructs(CommandTest):
    def record(self, structs, program):
        stores = {}
        for line in self.dtprof("resolve", "--all", "--json", program).stdout.splitlines():
            row = json.loads(line)
            if row.get("access") == "write" and "type" in row:
                stores[row["function"].split("(")[0]] = row
        data = PerfData()
        image = data.map(program)
        for number, struct in enumerate(structs, 1):
            for _ in range(12):
                for thread, member in enumerate(struct.hot):
                    row = stores["use_" + member]
                    thread = 10 * number + thread * struct.is_contended
                    data.sample(image.at(int(row["address"], 16)), tid=thread, cpu=thread % 10,
                                address=(number << 20) + row["offset"])
        data.write(self.folder / "perf.data")

    def check(self, compiler, *flags, runs=True):
        is_cxx = compiler.endswith("++")
        chance = random.Random(f"{SEED} {compiler}")
        structs = [Struct(number, chance, is_cxx) for number in range(STRUCTS)]
        prelude, suffix = (CXX_PRELUDE, ".cc") if is_cxx else (C_PRELUDE, ".c")
        source = self.folder / ("before" + suffix)
        source.write_text(prelude + "\n".join(f"{struct.text}\n{struct.functions()}" for struct in structs))
        self.record(structs, self.compile(source, "-O1", *QUIET, "-shared", "-fPIC", *flags, compiler=compiler))
        proposals = {proposal["name"]: proposal for proposal in self.json("layout")["types"]}

        declarations, statements = [], []
        for struct in structs:
            if struct.name not in proposals:  # the ranking leaves out what has no gain
                proposals[struct.name] = self.json("layout", struct.name)["types"][0]
            proposal = proposals[struct.name]
            if not struct.is_contended:
                self.assertLessEqual(proposal["size_after"], proposal["size_before"], struct.text)
            named = [member["name"] for member in proposal["members"]]
            self.assertEqual(named[-1] == "tail", "tail" in named, struct.text)
            assertions, bit_checks = struct.checks(proposal)
            declarations += [proposal.get("declaration", struct.text), assertions]
            statements.append(bit_checks)
        after = self.folder / ("after" + suffix)
        after.write_text(CHECKER % (prelude + "\n".join(declarations), "\n".join(statements)))
        checker = self.compile(after, "-O0", "-g0", *QUIET, compiler=compiler, output="checker")
        if runs:
            self.assertEqual(self.tool(checker), "")

        refused = [struct.text for struct in structs if "obstacle" in proposals[struct.name]]
        self.assertLess(len(refused), STRUCTS * 0.05, refused)
        self.assertGreater(sum(proposals[struct.name]["changed"] for struct in structs), STRUCTS * 0.6)

    def test_gcc(self):
        self.check("gcc")

    @needs("clang")
    def test_clang(self):
        self.check("clang")

    @needs("g++")
    def test_gcc_cxx(self):
        self.check("g++", "-femit-class-debug-always")

    @needs("clang++")
    def test_clang_cxx(self):
        self.check("clang++", "-fstandalone-debug")

    @needs("aarch64-linux-gnu-gcc")
    def test_arm64(self):
        self.check("aarch64-linux-gnu-gcc", runs=False)


if __name__ == "__main__":
    main()
