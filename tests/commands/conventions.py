"""Calling conventions, with the compilers as the oracle.

A caller reads through untyped pointers, each at an offset of its own, and passes them among arguments of random
types. Only the callee's signature says what they point to, so a miscounted register shows as a wrong type.
"""
import json
import os
import random
import re

from support import CommandTest, main, needs

SIGNATURES = int(os.environ.get("DTPROF_TEST_SIGNATURES", 120))
POINTERS = 4  # and the offset after theirs is read through the result
PRELUDE = "".join(f"struct P{k} {{ long a, b, c, d, e, f; }} described{k} __attribute__((weak));\n"
                  for k in range(POINTERS + 1)) + f"""
typedef struct P{POINTERS} *pointer;
typedef float v8 __attribute__((vector_size(8)));
typedef int v16 __attribute__((vector_size(16)));
typedef double v32 __attribute__((vector_size(32)));
typedef char v4 __attribute__((vector_size(4)));
typedef long double extended;
typedef __int128 wide;
typedef _Complex float complex8;
typedef _Complex double complex16;
typedef _Complex long double complex32;
typedef struct {{}} empty;
extern char bytes[];
"""
COMMON = ["char", "short", "int", "long", "float", "double", "pointer"]
RARE = ["v4", "v8", "v16", "v32", "extended", "wide", "complex8", "complex16", "complex32", "empty"]
METHODS = ["~@() {}", "~@() = default;", "@(const @ &) {}", "@(const @ &) = default;", "@(const @ &) = delete;",
           "@(@ &&) {}", "@(@ &&) = delete;", "@(const @ &) = delete; @(@ &&) = default;", "@(const @ &, int = 0) {}",
           "@ &operator=(@ &&) { return *this; }", "@ &operator=(const @ &) { return *this; }", "virtual void f() {}"]


class Generator:
    def __init__(self, is_cxx):
        self.chance = random.Random(int(os.environ.get("DTPROF_TEST_SEED", 1)))
        self.is_cxx = is_cxx
        self.records = []
        self.pointer_members = {}

    def type(self, depth=0, is_plain=False):
        if self.chance.random() < (0.6, 0.2, 0)[depth]:
            return self.record(depth + 1, is_plain)
        return self.chance.choice(RARE if self.chance.random() < 0.2 else COMMON)

    def record(self, depth, is_plain):
        chance = self.chance
        keyword = chance.choice(["struct"] * 5 + ["union"])
        attribute = chance.choice([""] * 12 + ["__attribute__((packed))"] * 3 + ["__attribute__((aligned(16)))"])
        is_plain |= keyword == "union" or "packed" in attribute
        types = [self.type(depth, is_plain) for _ in range(chance.choice([1, 1, 2, 2, 2, 3, 5]))]
        if chance.random() < 0.15:
            types = [chance.choice(["float", "double", "v16"])] * len(types)
        suffixes = [chance.choice([""] * 8 + ["[2]", ":5" if type in ("int", "long") else "[1]"]) for type in types]
        name = f"T{len(self.records)}"
        body = " ".join(f"{type} m{i}{suffix};" for i, (type, suffix) in enumerate(zip(types, suffixes)))
        base = ""
        if self.is_cxx and not is_plain:
            base = chance.choice([""] * 10 + [": empty", ": virtual empty"])
            body += chance.choice([""] * 20 + ["@() = default; " + method for method in METHODS]).replace("@", name)
        self.records.append(f"typedef {keyword} {attribute} {name} {base} {{ {body} }} {name};\n")
        self.pointer_members[name] = [f".m{i}" for i, type in enumerate(types) if type == "pointer" and not suffixes[i]]
        return name

    def function(self, number):
        """A callee's prototype, and its caller."""
        chance = self.chance
        result = self.type()
        arguments = [(f"struct P{k} *", f"(struct P{k} *)p{k}") for k in range(POINTERS)]
        for _ in range(chance.randint(0, 3)):
            type = self.type()
            arguments.insert(chance.randrange(len(arguments)), (type, f"{type}()" if self.is_cxx else f"*({type} *)bytes"))
        parameters = ", ".join(f"{type} a{i}" for i, (type, _) in enumerate(arguments))
        prototype = f"{result} callee{number}({parameters}{chance.choice([''] * 9 + [', ...'])})"
        call = f"callee{number}({', '.join(value for _, value in arguments)})"
        if members := self.pointer_members.get(result):
            call = f"sum += ((long *){call}{chance.choice(members)})[{POINTERS + 1}]"
        reads = " ".join(f"void *p{k} = slots[{k}]; sum += ((volatile long *)p{k})[{k + 1}];" for k in range(POINTERS))
        return prototype, f"{prototype};\nlong caller{number}(void **slots) {{ long sum = 0; {reads} {call}; return sum; }}\n"


class Conventions(CommandTest):
    def answers(self, compiler, suffix, callers, callees, optimisation="-O1"):
        """(caller, type, offset) of each answer. Without optimisation, a callee does not name its registers."""
        for name, text, flag in (("callers", callers, optimisation), ("callees", callees, "-O0")):
            (self.folder / (name + suffix)).write_text(text)
            self.tool(*compiler.split(), "-g", "-w", "-Wno-psabi", "-fPIC", "-c", flag, name + suffix)
        target = re.search(r"\w+-linux-gnu", compiler)
        self.tool(f"{target[0]}-gcc" if target else "gcc", "-shared", "-nostdlib", "callers.o", "callees.o", "-o", "library")
        rows = map(json.loads, self.dtprof("resolve", "--all", "--json", "library").stdout.splitlines())
        return {(row["function"].split("(")[0], type[0], row["offset"]) for row in rows
                if row["function"].startswith("caller") and (type := re.search(r"\bP\d$", row.get("type", "")))}

    def check(self, compiler, suffix, floor):
        generator = Generator(suffix == ".cc")
        prototypes, callers = zip(*map(generator.function, range(SIGNATURES)))
        types = PRELUDE + "".join(generator.records)
        answers = self.answers(compiler, suffix, types + "".join(callers),
                               types + "".join(prototype + " { __builtin_trap(); }\n" for prototype in prototypes))
        wrong = sorted({prototypes[int(caller[len("caller"):])] for caller, type, offset in answers
                        if type != f"P{offset // 8 - 1}"})
        self.assertEqual(len(wrong), 0, "\n".join(["", *wrong, *(record for record in generator.records if any(
            f"{record.split()[-1][:-1]} " in prototype for prototype in wrong))]))
        share = sum(offset <= 8 * POINTERS for _, _, offset in answers) / (SIGNATURES * POINTERS)
        print(f"{share:.0%} of the pointers are typed")
        self.assertGreater(share, floor)

    def test_gcc_c(self):
        self.check("gcc", ".c", 0.8)

    @needs("g++")
    def test_gcc_cxx(self):
        self.check("g++ -std=c++17", ".cc", 0.7)

    @needs("clang")
    def test_clang_c(self):
        self.check("clang", ".c", 0.8)

    @needs("clang")
    def test_clang_cxx(self):
        self.check("clang -std=c++17", ".cc", 0.7)

    @needs("aarch64-linux-gnu-gcc")
    def test_arm64_gcc_c(self):
        self.check("aarch64-linux-gnu-gcc", ".c", 0.8)

    @needs("aarch64-linux-gnu-gcc", "clang")
    def test_arm64_clang_c(self):
        self.check("clang --target=aarch64-linux-gnu", ".c", 0.8)

    @needs("aarch64-linux-gnu-gcc", "clang")
    def test_arm64_clang_cxx(self):
        self.check("clang --target=aarch64-linux-gnu -std=c++17", ".cc", 0.8)

    @needs("powerpc64le-linux-gnu-gcc")
    def test_ppc64le_gcc_c(self):
        self.check("powerpc64le-linux-gnu-gcc", ".c", 0.7)

    @needs("powerpc64le-linux-gnu-gcc", "clang")
    def test_ppc64le_clang_cxx(self):
        self.check("clang --target=powerpc64le-linux-gnu -std=c++17", ".cc", 0.7)

    @needs("x86_64-linux-gnu-gcc", "clang")
    def test_ms_abi_is_not_taken_for_system_v(self):
        source = PRELUDE + """
            __attribute__((ms_abi, weak)) long callee(struct P0 *a, struct P1 *b, struct P2 *c, struct P3 *d)
            { extern void other(void); other(); return a->a + b->a + c->a + d->a; }
            long caller(void **s) { void *p = s[0]; return ((volatile long *)p)[1] + callee(p, s[1], s[2], s[3]); }"""
        for compiler in ("gcc", "clang"):
            for flag in ("-O0", "-O2"):
                with self.subTest(f"{compiler} {flag}"):
                    expected = {("caller", "P0", 8)} if flag == "-O2" else set()
                    self.assertEqual(self.answers(compiler, ".c", source, "", flag), expected)

    def test_a_parameter_that_is_described_in_its_later_register_keeps_its_type(self):
        source = PRELUDE + """
            __attribute__((weak)) long callee(struct P0 *p) { extern void other(void); other(); return p->a; }
            long caller(void **s) { void *p = s[0]; return ((volatile long *)p)[1] + callee(p); }"""
        self.assertEqual(self.answers("gcc -fno-var-tracking", ".c", source, ""), {("caller", "P0", 8)})

    @needs("gfortran")
    def test_fortran_passes_addresses_where_it_lists_values(self):
        (self.folder / "callee.f90").write_text("""subroutine callee(x, a, b)
            type t; sequence; integer(8) :: i, j; end type
            real(8) :: x; type(t) :: a; type(t), pointer :: b
            a%i = b%j + x
            end""")
        program = self.compile(self.folder / "callee.f90", "-shared", "-nostdlib", compiler="gfortran")
        rows = map(json.loads, self.dtprof("resolve", "--all", "--json", program).stdout.splitlines())
        self.assertEqual([(row["access"], row["member"]) for row in rows if row.get("type") == "struct t"],
                         [("read", "j"), ("write", "i")])


if __name__ == "__main__":
    main()
