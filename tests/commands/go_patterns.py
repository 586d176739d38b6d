"""patterns.go, built by the `go` on the PATH: each function touches the members that its `expect` line lists."""
import json
import os
import re

import support
from support import needs

SOURCE = support.PROGRAMS / "patterns.go"
EXPECTED = {function: set(members.split(", "))
            for function, members in re.findall(r"// expect ([\w.]+): (.*)", SOURCE.read_text())}
SECOND_OF_PAIR = {"main.elements": "bag len", "main.initial": "label len", "main.grown": "leaf value"}


def plain_name(name):
    """Without the package, type arguments and indexes."""
    return re.sub(r"\[.*\]", "", name).removeprefix("main.")


@needs("go")
class GoPatterns(support.CommandTest):
    def check(self, architecture, *flags):
        self.tool("go", "build", *flags, "-o", "program", SOURCE,
                  env=dict(os.environ, GOARCH=architecture, CGO_ENABLED="0", GOTOOLCHAIN="local"))
        rows = [json.loads(line) for line in self.dtprof("resolve", "--all", "--json", "program").stdout.splitlines()]
        own = [row for row in rows if row["function"].startswith("main.")]

        found = {function: set() for function in EXPECTED}
        for row in own:
            # Not every release describes main.oval, or a closure's record, which has the name of its function.
            if row.get("member") and row["type"].startswith("main.") and row["type"] not in (row["function"], "main.oval"):
                found.get(plain_name(row["function"]), set()).add(
                    f"{plain_name(row['type'])} {row['member'].split('.')[-1]}")
        for row in own:
            # Newer releases move two members with one ldp or stp, which goes by the first.
            if architecture == "arm64" and row["function"] in SECOND_OF_PAIR and row.get("member") and row["size"] == 16:
                found[plain_name(row["function"])].add(SECOND_OF_PAIR[row["function"]])
        self.assertEqual(found, EXPECTED)

        stored = {(row.get("type"), row.get("member")) for row in own if row["function"] == "main.stored"}
        self.assertIn(("main.branch", None), stored, "the nil check")
        self.assertIn(("runtime.g", "stackguard0"), stored)
        self.assertEqual({row.get("cause") for row in rows if row["function"] == "runtime.memmove"} - {None},
                         {"assembly"})

        outside = [row for row in rows if row.get("reason") not in ("stack", "table")]
        self.assertGreater(sum("type" in row for row in outside) / len(outside), 0.85, "the runtime")

    def test_x86_64(self):
        self.check("amd64")

    def test_position_independent(self):
        self.check("amd64", "-buildmode=pie")

    def test_arm64(self):
        self.check("arm64")

    def test_ppc64le(self):
        self.check("ppc64le")


if __name__ == "__main__":
    support.main()
