"""patterns.c and patterns.cc, built in many ways: each function touches the members that its `expect` lines list,
and dtprof's walk of the DIEs is libdw's."""
import collections
import json
import os
import re

import support
from support import needs

COMPARE_DIES = os.path.join(os.path.dirname(support.DTPROF), "tests/tools/compare_dies")
ARM64 = "aarch64-linux-gnu-gcc"
GCC = {"patterns.c": "gcc", "patterns.cc": "g++"}
CLANG = {"patterns.c": "clang", "patterns.cc": "clang++"}


def last_name(name):
    """Without scopes, template arguments and indexes."""
    while (shorter := re.sub(r"<[^<>]*>|\[[^\]]*\]", "", name)) != name:
        name = shorter
    return re.split(r"::|[ .]", name.strip())[-1]


def expected_members(source):
    expected = collections.defaultdict(set)
    for function, members in re.findall(r"// expect (\w+): (.*)", (support.PROGRAMS / source).read_text()):
        expected[function] |= set(members.split(", ")) - {"(nothing)"}
    return dict(expected)


class PatternTest(support.CommandTest):
    def check(self, compilers, *flags, then="true", dwarf="program"):
        """`then` is a shell command that changes the program; `dwarf` is the file that libdw is to read."""
        for source, compiler in compilers.items():
            with self.subTest(source=source, flags=flags):
                self.compile(source, *flags, compiler=compiler)
                self.tool("sh", "-c", then)
                expected = expected_members(source)
                self.assertEqual(self.found_members(expected), expected)
                self.assertGreater(int(self.tool(COMPARE_DIES, self.folder / dwarf)), len(expected))

    def check_unoptimised(self, compilers):
        """C only: the C++ library's accessors would be calls to other functions."""
        self.check({"patterns.c": compilers["patterns.c"]}, "-O0")

    def found_members(self, functions):
        found = {function: set() for function in functions}
        for row in map(json.loads, self.dtprof("resolve", "--all", "--json", "program").stdout.splitlines()):
            if row["function"] in found and row.get("member"):
                found[row["function"]].add(f"{last_name(row['type'])} {last_name(row['member'])}")
        return found


@needs("g++")
class Gcc(PatternTest):
    def test_optimised(self):
        self.check(GCC)

    def test_unoptimised(self):
        self.check_unoptimised(GCC)

    def test_at_a_fixed_address(self):
        self.check(GCC, "-fno-pie", "-no-pie")

    def test_shared_library(self):
        self.check(GCC, "-fPIC", "-shared")

    def test_link_time_optimisation(self):
        self.check(GCC, "-flto")

    def test_dwarf_4(self):
        self.check(GCC, "-gdwarf-4")

    def test_type_units(self):
        self.check(GCC, "-fdebug-types-section")

    def test_split_dwarf(self):
        self.check(GCC, "-gsplit-dwarf")

    def test_zlib(self):
        self.check(GCC, "-gz")

    def test_zstd(self):
        """libdw reads zstd only from 0.189 on."""
        self.check(GCC, then="cp program plain && objcopy --compress-debug-sections=zstd program", dwarf="plain")

    def test_debuglink(self):
        self.check(GCC, then="objcopy --only-keep-debug program program.debug && "
                             "objcopy --strip-all --add-gnu-debuglink=program.debug program", dwarf="program.debug")

    @needs("dwz")
    def test_dwz(self):
        self.check(GCC, then='cp program twin && dwz -m "$PWD/common.debug" program twin')


@needs("clang", "clang++")
class Clang(PatternTest):
    def test_optimised(self):
        self.check(CLANG)

    def test_unoptimised(self):
        self.check_unoptimised(CLANG)


@needs(ARM64)
class Arm64(PatternTest):
    compilers = {"patterns.c": ARM64}

    def test_optimised(self):
        self.check(self.compilers)

    def test_unoptimised(self):
        self.check_unoptimised(self.compilers)

    def test_shared_library_with_branch_protection(self):
        self.check(self.compilers, "-fPIC", "-shared", "-march=armv8.4-a", "-mbranch-protection=standard")


if __name__ == "__main__":
    support.main()
