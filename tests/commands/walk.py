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
        self.program = self.compile(self.source, *flags, compiler=compiler)
        answers = map(json.loads, self.dtprof("resolve", "--all", "--json", "--no-cache", self.program).stdout.splitlines())
        self.accesses = {(answer["function"], answer.get("member") or answer.get("var")): int(answer["address"], 16)
                         for answer in answers if "type" in answer}

    def build_hostile(self):
        """Records a program with escape sequences in its source, and in every kind of name."""
        source = self.folder / "\x1b[7m.c"
        source.write_bytes((PROGRAMS / "walk.c").read_bytes().replace(
            b"= bytes;", b"= bytes; /* \x1b]2;owned\x07 \xe2\x80\xae \xff */"))
        self.build("-w", source=source)
        image = self.program.read_bytes()
        for name, hostile in ((b"conn\0", b"\x1b[5m\0"), (b"sent\0", b"\x9b2J\r\0"), (b"bump\0", b"\x1bc\n=\0"),
                              (b"weigh\0", b"\x1b[1m\xff\0")):
            image = image.replace(name, hostile)
        self.program = self.folder / "\x1b[2J"
        self.program.write_bytes(image)
        self.record()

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

    def offset(self, function, member):
        return hex(self.image.at(self.accesses[function, member]) - self.image.at(function))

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
