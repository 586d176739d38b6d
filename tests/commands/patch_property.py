"""Random sources, once patched, compile, have the promised offsets, and print what they did."""
import os
import random
import re
import subprocess

from perfdata import PerfData
from support import CommandTest, main, needs

SEED = int(os.environ.get("DTPROF_TEST_SEED", "1"))
LINE = 64


class Record:
    """A struct of numbers and arrays, with three hot members, and objects that are printed."""

    def __init__(self, number, chance):
        self.name, self.chance = f"s{number}", chance
        self.members = [f"s{number}_m{i}" for i in range(chance.randint(8, 14))]
        self.arrays = {member: chance.randint(30, 90) for member in chance.sample(self.members[1:-1], 3)}
        self.numbers = [member for member in self.members if member not in self.arrays]
        self.hot = chance.sample(self.numbers, 3)
        self.kinds = {member: chance.choice(self.KINDS) for member in self.numbers}

    def value(self):
        return self.chance.choice(["%d", "(%d)", "%d + 1", "SEVEN + %d"]) % self.chance.randint(1, 99)

    def commented(self, member, line):
        return self.chance.choice(["{1}", "{1} // of {0}", "// of {0}\n{1}", "\n/* of {0} */\n{1}"]).format(member, line)


class CRecord(Record):
    KINDS = ["char", "short", "int", "long", "unsigned"]
    SOURCE = "main.c"
    PRELUDE = "#include <stddef.h>\n#include <stdio.h>\n#define SEVEN 7\n"
    has_conditions = True

    def fields(self):
        lines = []
        for member in self.members:
            line = f"char {member}[{self.arrays[member]}];" if member in self.arrays else f"{self.kinds[member]} {member};"
            line = self.commented(member, line)
            roll = self.chance.random() if self.has_conditions else 1
            lines.append(f"#ifndef NEVER\n{line}\n#endif" if roll < 0.15 else line)
        if self.has_conditions:
            lines.append("#ifdef EXTRA\nlong extra;\n#endif")
        return "\n".join(lines)

    def values(self, members):
        return [f'"{member}"' if member in self.arrays else self.value() for member in members]

    def by_position(self):
        values = self.values(self.members[:self.chance.randint(1, len(self.members))])
        return "{ " + self.chance.choice([", ", ",\n"]).join(values) + self.chance.choice([" }", ",\n}"])

    def by_name(self):
        members = [member for member in self.numbers if self.chance.random() < 0.6]
        return "{ " + ", ".join(f".{member} = {self.value()}" for member in members) + " }"

    def objects(self):
        return [self.by_position(), self.by_name(), self.by_position()]

    def text(self):
        record = "struct " + self.name
        shown = "".join(f'printf("%s ", p->{member});' if member in self.arrays else f'printf("%ld ", (long)p->{member});'
                        for member in self.members)
        offsets = "".join(f'fprintf(stderr, "{member} %zu\\n", offsetof({record}, {member}));\n' for member in self.members)
        stores = "".join(f"void use_{member}({record} *p) {{ p->{member} = 1; }}\n" for member in self.hot)
        return (f"{record} {{\n{self.fields()}\n}};\n{stores}void show_{self.name}(void) {{\n"
                f"{record} all[] = {{ {', '.join(self.objects())} }};\n"
                f"for ({record} *p = all; p < all + sizeof(all) / sizeof(*all); p++) {{ {shown} }}\n"
                f'{offsets}fprintf(stderr, "{self.name} %zu\\n", sizeof({record}));\n}}\n')

    @classmethod
    def program(cls, records):
        calls = "".join(f"show_{record.name}();" for record in records)
        return cls.PRELUDE + "".join(record.text() for record in records) + f"int main(void) {{ {calls} }}\n"


class CxxRecord(CRecord):
    """An aggregate, or a class with a constructor whose initialisers may depend on each other."""
    SOURCE = "main.cc"

    def __init__(self, number, chance):
        super().__init__(number, chance)
        self.has_conditions = self.has_constructor = number % 2 == 1

    def initialiser(self, member):
        earlier = self.numbers[:self.numbers.index(member)] if member in self.numbers else None
        if earlier is None:
            return member + "{}"
        roll = self.chance.random()
        value = "n++" if roll < 0.1 else f"{self.chance.choice(earlier)} + 1" if earlier and roll < 0.2 else self.value()
        return f"{member}({value})"

    def fields(self):
        if not self.has_constructor:
            return super().fields()
        initialisers = self.chance.choice([", ", ",\n", "\n, "]).join(map(self.initialiser, self.members))
        return f"{self.name}(int n) : {initialisers} {{}}\n{super().fields()}"

    def objects(self):
        return ["{ 1 }", "{ 20 }"] if self.has_constructor else super().objects()


class GoRecord(Record):
    KINDS = ["int8", "int16", "int32", "int64"]
    SOURCE = "main.go"

    def literal(self):
        values = [f"[{self.arrays[member]}]byte{{}}" if member in self.arrays else self.value() for member in self.members]
        return "{" + self.chance.choice([", ", ",\n"]).join(values) + "}"

    def text(self):
        lines, names = [], []
        for member, following in zip(self.members, self.members[1:] + [None]):
            names.append(member)
            if member in self.numbers and following in self.numbers and self.chance.random() < 0.3:
                continue
            kind = f"[{self.arrays[member]}]byte" if member in self.arrays else self.kinds[member]
            lines.append(self.commented(names[0], f"{', '.join(names)} {kind}" + self.chance.choice(["", ' `a:"b"`'])))
            names = []
        fields = "\n".join(lines)
        stores = "".join(f"//go:noinline\nfunc use_{member}(p *{self.name}) {{ p.{member} = 1 }}\n\n" for member in self.hot)
        shown = "".join(f"os.Stdout.WriteString(strconv.Itoa(int(p.{member})) + \" \")\n" for member in self.numbers)
        calls = "".join(f"use_{member}(&all[0])\n" for member in self.hot)
        offsets = "".join(f'println("{member}", unsafe.Offsetof(all[0].{member}))\n' for member in self.members)
        return (f"type {self.name} struct {{\n{fields}\n}}\n\n{stores}func show_{self.name}() {{\n"
                f"all := []{self.name}{{{self.literal()}, {self.name}{self.literal()}}}\n"
                f"for _, p := range all {{\n{shown}}}\n{calls}{offsets}"
                f'println("{self.name}", unsafe.Sizeof(all[0]))\n}}\n\n')

    @classmethod
    def program(cls, records):
        calls = "".join(f"show_{record.name}()\n" for record in records)
        return ('package main\n\nimport (\n"os"\n"strconv"\n"unsafe"\n)\n\nconst SEVEN = 7\n\n'
                + "".join(record.text() for record in records) + f"func main() {{\n{calls}}}\n")


@needs("patch", "diff")
class RandomSources(CommandTest):
    def run_program(self, *build):
        """What it prints, and its offsets and sizes by name."""
        self.tool(*build, env=dict(os.environ, CGO_ENABLED="0"))
        done = subprocess.run([self.folder / "program"], capture_output=True, text=True, check=True)
        return done.stdout, {name: int(number) for name, number in map(str.split, done.stderr.splitlines())}

    def record(self, records):
        data = PerfData()
        image = data.map(self.folder / "program")
        for member in (member for record in records for member in record.hot):
            data.sample(image.at(self.symbols[member]), 20)
        data.write(self.folder / "perf.data")

    def check(self, kind, count, build):
        chance = random.Random(f"{SEED} {build[0]}")
        records = [kind(number, chance) for number in range(count)]
        source = self.folder / kind.SOURCE
        source.write_text(kind.program(records))
        if kind is GoRecord:
            self.tool("gofmt", "-w", source)
        comments = sorted(re.findall(r"of \w+", source.read_text()))
        printed, _ = self.run_program(*build)
        self.symbols = {member: symbol for symbol, member in
                        re.findall(r" (\S*use_(s\d+_m\d+)\S*)$", self.tool("nm", "program"), re.M)}
        self.record(records)
        unrestrained = {record.name: self.json("layout", record.name)["types"][0] for record in records}

        runs = [self.dtprof("layout", "--patch", record.name) for record in records]
        said = "".join(run.stderr for run in runs)
        self.assertNotIn("warning", said)
        self.tool("patch", "-p1", input="".join(run.stdout for run in runs))
        printed_after, offsets = self.run_program(*build)
        self.assertEqual(printed_after, printed)
        self.assertEqual(sorted(re.findall(r"of \w+", source.read_text())), comments)

        promises = re.findall(r"\b(s\d+): hot cache lines \d+ -> (\d+), bytes \d+ -> (\d+)", said)
        self.assertGreater(len(promises), count / 2)
        for name, lines, size in promises:
            self.assertEqual(offsets[name], int(size), name)
            self.assertEqual(len({offsets[member] // LINE for member in records[int(name[1:])].hot}), int(lines), name)
            if not re.search(rf"\b{name}_m\d+ stays", said):
                for member in unrestrained[name]["members"]:
                    self.assertEqual(offsets[member["name"]], member["offset"], member["name"])
        return printed

    def check_compiler(self, kind, compiler, *flags):
        build = [compiler, "-O1", "-g", "-fcf-protection=none", *flags, kind.SOURCE, "-o", "program"]
        printed = self.check(kind, 12, build)
        self.assertEqual(self.run_program(*build, "-DEXTRA")[0], printed)

    def test_gcc(self):
        self.check_compiler(CRecord, "gcc")

    @needs("clang")
    def test_clang(self):
        self.check_compiler(CRecord, "clang")

    @needs("g++")
    def test_gcc_cxx(self):
        self.check_compiler(CxxRecord, "g++", "-std=c++20", "-Werror=reorder")

    @needs("go", "gofmt")
    def test_go(self):
        self.env["GOCACHE"] = self.tool("go", "env", "GOCACHE").strip()
        self.check(GoRecord, 4, ["go", "build", "-o", "program", "main.go"])
        self.assertEqual(self.tool("gofmt", "-l", "."), "")


if __name__ == "__main__":
    main()
