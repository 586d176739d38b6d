"""dtprof sharing, on written recordings and on a real one."""
import os
import subprocess

from perfdata import L1_HIT, L3_HIT, LOAD, SNOOP_HITM, STORE, PerfData
from support import CommandTest, main, needs

OBJECT = 0x10000
ROUNDS = 50


def summary(report):
    return sorted((finding["kind"], finding["type"], finding["members"]) for finding in report["findings"])


class Written(CommandTest):
    def setUp(self):
        super().setUp()
        self.data = PerfData()
        self.path = self.compile("advised.c", "-shared", "-fPIC", "-fcf-protection=none", "-fvisibility=hidden")
        self.program = self.data.map(self.path)

    def run_together(self, *threads, rounds=ROUNDS):
        """Each thread is a function and what its samples hold."""
        for _ in range(rounds):
            for number, (place, fields) in enumerate(threads, 1):
                self.data.sample(self.program.at(place), **{"tid": number, "cpu": number, **fields})

    def find(self, *arguments):
        self.data.write(self.folder / "perf.data")
        return self.json("sharing", *arguments)

    def after_first_instruction(self, function):
        listing = self.tool("objdump", "--no-show-raw-insn", f"--disassemble={function}", self.path)
        return int([line for line in listing.splitlines() if ":\t" in line][1].split(":")[0], 16)

    def test_false_sharing_with_its_evidence(self):
        self.data.comm("writer", tid=1)
        self.run_together(("write_sent", {"address": OBJECT + 8, "source": STORE | L1_HIT}),
                          ("read_limit", {"address": OBJECT + 16, "source": LOAD | L3_HIT | SNOOP_HITM}))
        report = self.find()
        self.assertEqual(summary(report), [("false", "struct stats", ["sent", "limit"])])
        writer, reader = report["findings"][0]["parties"]
        self.assertEqual([(thread["tid"], thread["comm"], thread["reads"]) for thread in writer["threads"]],
                         [(1, "writer", 0)])
        self.assertEqual((reader["writes"], reader["hitm"], writer["hitm"]), (0, reader["reads"], 0))
        self.assertRegex(reader["sites"][0]["srcline"], r"^advised\.c:\d+$")
        self.assertGreater(report["findings"][0]["percent"], 90)
        text = self.dtprof("sharing").stdout
        for expected in "False sharing in struct stats: sent, limit", "HITM", "advised.c:", "_Alignas(64)":
            self.assertIn(expected, text)

    def test_true_sharing(self):
        self.run_together(("write_received", {"address": OBJECT}), ("read_received", {"address": OBJECT}))
        self.assertEqual(summary(self.find()), [("true", "struct stats", ["received"])])
        self.assertIn("no layout helps", self.dtprof("sharing").stdout)

    def test_three_members_are_one_finding(self):
        self.run_together(("read_limit", {"address": OBJECT + 16}), ("write_sent", {"address": OBJECT + 8}),
                          ("write_received", {"address": OBJECT}))
        self.assertEqual(summary(self.find()), [("false", "struct stats", ["received", "sent", "limit"])])

    def test_elements_and_neighbours(self):
        self.run_together(("write_slot", {"address": OBJECT + 24}), ("write_slot", {"address": OBJECT + 32}),
                          ("write_misses", {"address": 2 * OBJECT}), ("write_misses", {"address": 2 * OBJECT + 16}))
        self.assertEqual(sorted((finding["members"], finding["between"]) for finding in self.find()["findings"]),
                         [(["misses"], "objects"), (["slots[]"], "elements")])

    def test_own_objects_readers_and_other_processes_are_no_finding(self):
        self.data.fork(77)
        self.run_together(("write_received", {"address": OBJECT}), ("write_sent", {"address": OBJECT + 64 + 8}),
                          ("read_received", {"address": 2 * OBJECT}), ("read_limit", {"address": 2 * OBJECT + 16}),
                          ("write_sent", {"address": OBJECT + 8, "pid": 77}))
        self.assertEqual(summary(self.find()), [])
        self.assertIn("No contention found", self.dtprof("sharing").stdout)

    def test_a_hand_over_and_a_reused_allocation_are_no_finding(self):
        for _ in range(20):
            self.run_together(("write_received", {"address": OBJECT}), rounds=10)
            self.run_together(("write_sent", {"address": OBJECT + 8, "tid": 2, "cpu": 2}), rounds=10)
            self.run_together(("write_misses", {"address": OBJECT, "tid": 3, "cpu": 3}), rounds=10)
        self.assertEqual(summary(self.find()), [])

    def test_addresses_from_the_registers_of_late_samples(self):
        def late(function, **registers):
            return self.after_first_instruction(function), {"exact": False, "registers": registers}

        self.run_together(late("write_received", di=OBJECT), late("write_slot", di=OBJECT, si=4),
                          late("write_slot", di=OBJECT, si=5), late("write_first_total", di=1),
                          late("write_second_total", di=2))
        self.assertEqual(summary(self.find()),
                         [("false", "long int", ["totals"]), ("false", "struct stats", ["received", "slots[]"])])

    def test_the_load_of_an_update_counts_as_a_write(self):
        self.run_together(("triple_sent", {"address": OBJECT + 8}), ("read_limit", {"address": OBJECT + 16}))
        self.assertEqual(summary(self.find()), [("false", "struct stats", ["sent", "limit"])])

    def test_filters_and_the_limit(self):
        self.run_together(("write_received", {"address": OBJECT}), ("write_sent", {"address": OBJECT + 8}),
                          ("read_limit", {"address": 2 * OBJECT}))
        self.assertEqual(len(self.find("--percent-limit", 50)["findings"]), 1)
        self.assertEqual(summary(self.find("--percent-limit", 70)), [])
        self.assertEqual(summary(self.find("--tid", "1,3")), [])

    def test_standard_input(self):
        self.run_together(("write_received", {"address": OBJECT}), ("write_sent", {"address": OBJECT + 8}))
        report = self.json("sharing", "-i", "-", input=self.data.to_bytes(pipe=True), text=False)
        self.assertEqual(summary(report), [("false", "struct stats", ["received", "sent"])])

    def test_with_no_addresses_it_says_how_to_record_them(self):
        self.run_together(("write_received", {}), ("write_sent", {}))
        self.data.write(self.folder / "perf.data")
        self.assertIn("dtprof record", self.dtprof("sharing", status=1).stderr)


class Recorded(CommandTest):
    def record(self, name, *flags):
        self.dtprof("record", "-o", name + ".data", "--", self.compile("sharing.c", *flags, output=name))
        return summary(self.json("sharing", "-i", name + ".data"))

    @needs("perf")
    def test_the_three_kinds_of_traffic(self):
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("needs two processors")
        if subprocess.run(["perf", "record", "-o", "probe.data", "true"], cwd=self.folder, env=self.env,
                          capture_output=True).returncode:
            self.skipTest("needs permission to run perf record")
        truly_shared = ("true", "struct total", ["value"])
        self.assertEqual(self.record("before"), [("false", "struct stats", ["received", "sent"]), truly_shared])
        self.assertEqual(self.record("after", "-DFIXED"), [truly_shared])


if __name__ == "__main__":
    main()
