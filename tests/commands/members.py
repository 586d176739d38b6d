"""Recordings of tests/programs/members.c with chosen samples, for the tests of reports."""
import json

from perfdata import PerfData
from support import CommandTest


class MembersTest(CommandTest):
    def build(self, *flags, output="program"):
        """Compiles the program, and notes the address of each function's accesses."""
        self.program = self.compile("members.c", "-fcf-protection=none", *flags, output=output)
        self.find_accesses()

    def find_accesses(self):
        self.accesses = {}
        for line in self.dtprof("resolve", "--all", "--json", "--no-cache", self.program).stdout.splitlines():
            answer = json.loads(line)
            if "type" in answer:
                self.accesses.setdefault(answer["function"], []).append(int(answer["address"], 16))

    def start(self, *events, identify=None, **options):
        self.data = PerfData(*events, **options)
        self.image = self.data.map(self.program, identify=identify)

    def hit(self, function, count=1, **options):
        """Samples the function's last access, or its start if it has none."""
        self.data.sample(self.image.at(self.accesses.get(function, [function])[-1]), count, **options)

    def finish(self, name="perf.data"):
        return self.data.write(self.folder / name)

    def record(self, name="perf.data", event="cycles", period=1, **counts):
        self.start(event)
        for function, count in counts.items():
            self.hit(function, count, period=period)
        return self.finish(name)

    def lines(self, *arguments, **options):
        """The lines of the output that are not empty, each with single spaces."""
        output = self.dtprof(*arguments, **options).stdout
        return [" ".join(line.split()) for line in output.splitlines() if line]

    def rows(self, keys, *arguments):
        """{value, or tuple of values: samples of the first event}"""
        names = keys.split(",")
        return {tuple(row[name] for name in names) if names[1:] else row[keys]: row["samples"][0]
                for row in self.json("report", "-s", keys, *arguments)["rows"]}
