"""Recordings of tests/programs/walk.c, for the tests of annotation and the viewer."""
import json
import re
import shutil

from perfdata import PerfData
from support import PROGRAMS, CommandTest

# (function, member or variable): samples. They add up to 200.
HITS = {("walk", "next"): 100, ("walk", "stats.sent"): 40, ("walk", "fd"): 20,
        ("get_sent", "stats.sent"): 30, ("get_rounds", "rounds"): 10}


def squeezed(text):
    """The lines that are not empty, each with single spaces."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


class WalkTest(CommandTest):
    def build(self, *flags, compiler="gcc", source=None):
        """Compiles a copy of the source, and notes the last access of each function to each member."""
        self.source = source or shutil.copy(PROGRAMS / "walk.c", self.folder)
        self.program = self.compile(self.source, "-fcf-protection=none", *flags, compiler=compiler)
        answers = map(json.loads, self.dtprof("resolve", "--all", "--json", "--no-cache", self.program).stdout.splitlines())
        self.accesses = {(answer["function"], answer.get("member") or answer.get("var")): int(answer["address"], 16)
                         for answer in answers if "type" in answer}

    def start(self, *events):
        self.data = PerfData(*events)
        self.image = self.data.map(self.program)

    def hit(self, function, member, count=1, **options):
        self.data.sample(self.image.at(self.accesses[function, member]), count, **options)

    def finish(self):
        self.data.write(self.folder / "perf.data")

    def record(self):
        self.start()
        for place, count in HITS.items():
            self.hit(*place, count, period=1000)
        self.finish()

    def listing(self, function, objdump="objdump"):
        """[(address, text)], as objdump has them."""
        text = self.tool(objdump, f"--disassemble={function}", "--no-show-raw-insn", self.program)
        return [(int(address, 16), rest) for address, rest in re.findall(r"(?m)^ *([0-9a-f]+):\t(.*)", text)]

    def jumps(self, function="walk"):
        """[(address, target)] of the jumps and branches within the function."""
        found = ((address, re.search(rf"([0-9a-f]+) <{function}\+", text)) for address, text in self.listing(function))
        return [(address, int(target[1], 16)) for address, target in found if target]

    def lines(self, *arguments, **options):
        return squeezed(self.dtprof(*arguments, **options).stdout)
