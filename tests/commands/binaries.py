"""What the tests of binaries, debug files and the cache share."""
import json
import platform
import re
import unittest

import support
from perfdata import PerfData

needs_x86 = unittest.skipUnless(platform.machine() == "x86_64", "needs an x86-64 compiler")
DEBIT = ("struct ledger", "debit")


def many_functions(count):
    """C source with a struct and a function for each number."""
    return "".join(f"struct s{n} {{ char pad[{n % 50 + 1}]; long m{n}; struct s{n // 2} *up; }};\n"
                   f"long f{n}(struct s{n} *p) {{ return p->m{n} + p->up->m{n // 2}; }}\n"
                   for n in range(count)) + "int main(void) { return 0; }\n"


class BinaryTest(support.CommandTest):
    def ledger(self, *flags, **options):
        return self.compile("ledger.c", support.PROGRAMS / "ledger_audit.c", *flags, **options)

    def compile_text(self, source, *flags, suffix=".c", **options):
        path = self.folder / f"generated{suffix}"
        path.write_text(source)
        return self.compile(path, *flags, **options)

    def split(self, program, debug_file, *flags):
        """Strips a program, and keeps its debug information in another file."""
        (self.folder / debug_file).parent.mkdir(parents=True, exist_ok=True)
        self.tool("objcopy", "--only-keep-debug", program, debug_file)
        self.tool("objcopy", "--strip-all", *flags, program)
        return self.folder / debug_file

    def build_id_path(self, program):
        """As it is under a .build-id folder, with no suffix."""
        digits = re.search(r"Build ID: (\w+)", self.tool("readelf", "-n", program))[1]
        return f".build-id/{digits[:2]}/{digits[2:]}"

    def rows(self, *arguments, **options):
        return [json.loads(line) for line in self.dtprof("resolve", "--json", *arguments, **options).stdout.splitlines()]

    def touched(self, program, function, *arguments, **options):
        """(type, member) of each access to a member in the function."""
        return [(row["type"], row["member"]) for row in self.rows("--all", program, *arguments, **options)
                if row["function"] == function and "member" in row]

    def record(self, program, functions, name="perf.data", **mapping):
        """A recording with a sample at the start of each function."""
        data = PerfData()
        image = data.map(program, **mapping)
        for function in functions:
            data.sample(image.at(function))
        return data.write(self.folder / name)

    def outcome(self, *arguments, **options):
        """(type, member) of the samples in perf.data, or (reason, remedy)."""
        report = self.json("report", "-s", "type,typeoff", *arguments, **options)
        found = report["problems"] or report["rows"]
        self.assertEqual(len(found), 1, found)
        return tuple(found[0][key] for key in (("reason", "remedy") if report["problems"] else ("type", "member")))

    def assert_problem(self, reason, pattern, *arguments, **options):
        found, remedy = self.outcome(*arguments, **options)
        self.assertEqual(found, reason)
        self.assertRegex(remedy, pattern)

    def entries(self):
        return sorted((self.folder / "cache").glob("*.dtprof"))

    def work(self, *arguments, **options):
        """(functions found in the cache, functions analysed)"""
        said = self.dtprof(*arguments, "-v", **options).stderr
        return tuple(map(int, re.search(r": (\d+) functions? found in the cache, (\d+) analysed", said).groups()))
