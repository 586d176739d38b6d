"""What the tests of cross-compiled programs share."""
import json

from perfdata import PerfData
from support import CommandTest

INSTRUCTION_SIZE = 4
MEMBERS = {
    "anchored": {"point.y", "stats.sent"},
    "through_got": {"stats.received"},
    "thread_variables": {"stats.received", "point.y"},
    "walk": {"node.next", "node.weight"},
    "selected": {"node.next", "node.weight"},
    "post_indexed": {"point.x"},
    "beyond_an_immediate": {"wide.far"},
    "acquired": {"node.next", "node.weight"},
    "switched": {"node.weight", "node.visits", "parts.node", *(f"parts.{name}" for name in "abcdef")},
}


class CrossTest(CommandTest):
    compiler, argument_registers = None, ()

    def build(self, *flags, source="cross.c", compiler=None):
        self.program = self.compile(source, *flags, compiler=compiler or self.compiler)
        self.accesses = list(map(json.loads, self.dtprof("resolve", "--all", "--json", self.program).stdout.splitlines()))

    def members(self, function):
        return {f"{access['type'].split()[-1]}.{access['member']}" for access in self.accesses
                if access["function"] == function and access.get("member")}

    def assert_members(self, expected):
        self.assertEqual({function: self.members(function) for function in expected}, expected)

    def address(self, function, **fields):
        return next(int(access["address"], 16) for access in self.accesses
                    if access["function"] == function and fields.items() <= access.items())

    def rows(self, data, key, field, *options):
        data.write(self.folder / "perf.data")
        return {row[field]: row["samples"][0] for row in self.json("report", "-s", key, *options)["rows"]}


class AnyMachine:
    def test_late_samples_move_back(self):
        self.build()
        data = PerfData("cpu-clock")
        image = data.map(self.program)
        for member, count in (("next", 7), ("weight", 2)):
            data.sample(image.at(self.address("acquired", member=member)) + INSTRUCTION_SIZE, count, exact=False)
        self.assertEqual(self.rows(data, "typeoff", "member"), {"next": 7, "weight": 2})
        self.assertNotIn("next", self.rows(data, "typeoff", "member", "--skid=none"))

    def test_registers_give_data_addresses(self):
        self.build()
        data = PerfData("cpu-clock")
        image = data.map(self.program)
        for _ in range(200):
            for thread, function in enumerate(("send", "receive"), 1):
                data.sample(image.at(self.address(function)) + INSTRUCTION_SIZE, exact=False, tid=thread, cpu=thread,
                            registers=dict(zip(self.argument_registers, (0x7000, thread << 20))))
        data.write(self.folder / "perf.data")
        self.assertEqual([(found["kind"], found["type"], sorted(found["members"]))
                          for found in self.json("sharing")["findings"]],
                         [("false", "struct stats", ["received", "sent"])])
