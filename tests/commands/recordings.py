"""What the tests of the input formats share."""
import collections
import functools
import shutil
import subprocess
import unittest

import support


@functools.lru_cache(maxsize=None)
def perf_records():
    return shutil.which("perf") and subprocess.run(
        ["perf", "record", "--no-bpf-event", "-N", "-e", "cpu-clock:u", "-o", "-", "true"],
        capture_output=True).returncode == 0


def needs_perf(test):
    return unittest.skipUnless(perf_records(), "needs perf, and permission to record")(test)


class RecordingTest(support.CommandTest):
    def counts(self, keys, *arguments, field="samples", **options):
        """{key, or a tuple of them: the sum over all events}"""
        found = collections.Counter()
        for row in self.json("report", "-s", keys, *arguments, **options)["rows"]:
            key = tuple(row[name] for name in keys.split(","))
            found[key if len(key) > 1 else key[0]] += sum(row[field])
        return dict(found)

    def events(self, *arguments, **options):
        return [(event["name"], event["samples"], event["period"])
                for event in self.json("report", "-s", "dso", *arguments, **options)["events"]]

    def members(self, name, event, *arguments):
        """{member: samples} of one type."""
        report = self.json("report", "--type", *arguments)
        column = [each["name"] for each in report["events"]].index(event)
        return {member["name"]: member["samples"][column] for each in report["types"] if each["name"] == name
                for member in each["members"] if member["samples"][column]}

    def complaint(self, *arguments, status=1, **options):
        """What a report says on standard error."""
        said = self.dtprof("report", "-s", "dso", *arguments, status=status, **options).stderr
        return said if isinstance(said, str) else said.decode()
