"""dtprof sharing, on written recordings and on a real one."""
import csv
import json
import os
import unittest

from perfdata import L1_HIT, L3_HIT, LOAD, PID, SNOOP_HITM, STORE, PerfData
from recordings import needs_perf
from support import CommandTest, main, needs

OBJECT = 0x10000
ROUNDS = 50
NO_ID = 0xffffffff
SNOOP_PEER = 2 << 38


def summary(report):
    return sorted((finding["kind"], finding["type"], finding["members"]) for finding in report["findings"])


class WrittenTest(CommandTest):
    tools, compiler, source, flags = "", "gcc", "advised.c", ["-fcf-protection=none"]

    def setUp(self):
        super().setUp()
        self.data = PerfData()
        self.path = self.compile(self.source, "-shared", "-fPIC", "-fvisibility=hidden", *self.flags,
                                 compiler=self.tools + self.compiler)
        self.program = self.data.map(self.path)

    def run_together(self, *threads, rounds=ROUNDS):
        """Each thread is a function and what its samples hold."""
        for _ in range(rounds):
            for number, (place, fields) in enumerate(threads, 1):
                self.data.sample(self.program.at(place), **{"tid": number, "cpu": number, **fields})

    def find(self, *arguments):
        self.data.write(self.folder / "perf.data")
        return self.json("sharing", *arguments)

    def accesses(self, function):
        """The address of each memory instruction of the function that has a type, and of the next one."""
        rows = map(json.loads, self.dtprof("resolve", "--all", "--json", self.path).stdout.splitlines())
        listing = self.tool(self.tools + "objdump", "--no-show-raw-insn", f"--disassemble={function}", self.path)
        starts = [int(line.split(":")[0], 16) for line in listing.splitlines() if ":\t" in line]
        typed = {int(row["address"], 16) for row in rows if "type" in row}
        return [(start, following) for start, following in zip(starts, starts[1:]) if start in typed]

    def late(self, function, **registers):
        return self.accesses(function)[0][1], {"exact": False, "registers": registers}


class Written(WrittenTest):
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
        rows = csv.DictReader(self.dtprof("sharing", "--csv").stdout.splitlines())
        self.assertEqual([(row["kind"], row["member"], row["threads"]) for row in rows], [("true", "received", "2")])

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

    def test_processes_contend_in_memory_that_they_share(self):
        self.data.fork(77)
        for pid, start in (PID, OBJECT), (77, 5 * OBJECT):
            self.data.map_range("/dev/shm/pool", start, 8192, pid=pid, identity=(0, 25, 7, 0), is_shared=True)
            self.data.map_range("/dev/zero (deleted)", 9 * OBJECT, 4096, pid=pid, identity=(0, 1, pid, 0), is_shared=True)
        self.run_together(("write_received", {"address": OBJECT + 4096}),
                          ("write_sent", {"address": 5 * OBJECT + 4096 + 8, "pid": 77}),
                          ("write_misses", {"address": 9 * OBJECT}), ("write_misses", {"address": 9 * OBJECT, "pid": 77}))
        self.assertEqual(summary(self.find()), [("false", "struct stats", ["received", "sent"])])

    def test_hitm_with_no_sampled_writer_is_pointed_out(self):
        self.run_together(("read_limit", {"address": OBJECT + 16, "source": LOAD | L3_HIT | SNOOP_HITM}))
        self.assertEqual(summary(self.find()), [])
        self.assertIn(f"{ROUNDS} of {ROUNDS} HITM samples are in no finding", self.dtprof("sharing").stdout)

    def test_a_line_from_a_peer_counts_as_hitm(self):
        self.run_together(("read_limit", {"address": OBJECT + 16, "source": LOAD | L3_HIT | SNOOP_PEER}))
        report = self.find()
        self.assertEqual(report["hitm"], ROUNDS)
        self.assertIn("cannot be ruled out", report["inconclusive"])

    def test_threads_on_one_processor_never_run_at_once(self):
        self.run_together(("write_received", {"address": OBJECT, "cpu": 0}), ("write_sent", {"address": OBJECT + 8, "cpu": 0}))
        report = self.find()
        self.assertEqual((summary(report), report["concurrent_samples"]), ([], 0))
        self.assertIn("no two threads ran at once", self.dtprof("sharing").stdout)

    def test_processors_stand_in_for_threads_with_no_id(self):
        self.run_together(("write_received", {"address": OBJECT, "tid": NO_ID}),
                          ("write_sent", {"address": OBJECT + 8, "tid": NO_ID}))
        self.assertEqual(summary(self.find()), [("false", "struct stats", ["received", "sent"])])

    def test_samples_of_no_process_are_not_taken_for_no_contention(self):
        nobody = {"pid": NO_ID, "tid": NO_ID}
        self.run_together(("write_received", {"address": OBJECT, **nobody}), ("write_sent", {"address": OBJECT + 8, **nobody}))
        self.assertIn("which thread", self.find()["inconclusive"])
        self.assertNotIn("No contention", self.dtprof("sharing").stdout)
        self.assertIn("which thread", self.dtprof("sharing", "--csv").stderr)

    def test_the_remedy_names_the_nested_struct_to_change(self):
        self.run_together(("write_pool_received", {"address": OBJECT + 8}), ("write_pool_sent", {"address": OBJECT + 16}),
                          (self.accesses("write_pool_misses")[0][0], {"address": OBJECT + 64}),
                          (self.accesses("write_pool_misses")[0][0], {"address": OBJECT + 80}))
        remedies = {tuple(finding["members"]): finding["remedy"] for finding in self.find()["findings"]}
        self.assertIn("declaration for struct stats.", remedies["stats.received", "stats.sent"])
        self.assertIn("declaration for struct counter.", remedies["counters[].misses",])
        self.assertEqual([self.json("layout", name)["types"][0]["size_after"] for name in ("stats", "counter")], [128, 64])

    def test_a_hand_over_and_a_reused_allocation_are_no_finding(self):
        for _ in range(20):
            self.run_together(("write_received", {"address": OBJECT}), rounds=10)
            self.run_together(("write_sent", {"address": OBJECT + 8, "tid": 2, "cpu": 2}), rounds=10)
            self.run_together(("write_misses", {"address": OBJECT, "tid": 3, "cpu": 3}), rounds=10)
        report = self.find()
        self.assertEqual(summary(report), [])
        self.assertLess(report["concurrent_samples"], report["addressed_samples"] / 3)

    def test_samples_after_the_rival_has_stopped_are_not_contended(self):
        self.run_together(("write_received", {"address": OBJECT}), ("write_sent", {"address": OBJECT + 8}))
        self.run_together(("write_received", {"address": OBJECT}), rounds=2 * ROUNDS)
        self.assertAlmostEqual(self.find()["findings"][0]["percent"], 50, delta=3)

    def test_addresses_from_the_registers_of_late_samples(self):
        late = self.late
        self.run_together(late("write_received", di=OBJECT), late("write_slot", di=OBJECT, si=4),
                          late("write_slot", di=OBJECT, si=5), late("write_first_total", di=1),
                          late("write_second_total", di=2))
        self.assertEqual(summary(self.find()),
                         [("false", "long int", ["totals"]), ("false", "struct stats", ["received", "slots[]"])])

    def test_registers_with_no_binary_are_not_taken_for_no_contention(self):
        self.run_together(self.late("write_received", di=OBJECT), self.late("write_sent", di=OBJECT))
        self.path.unlink()
        self.assertEqual(self.find()["addressed_samples"], 0)
        self.assertRegex(self.dtprof("sharing").stdout, r"(?s)no-binary.*Contention cannot be seen")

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


@needs("g++")
class Cxx(WrittenTest):
    compiler, source = "g++", "atomics.cc"

    def test_atomics_have_the_names_and_lines_that_the_user_wrote(self):
        receive, send, advance = (self.accesses(function)[0][0] for function in ("receive", "send", "advance"))
        self.run_together((receive, {"address": OBJECT}), (send, {"address": OBJECT + 8}),
                          (advance, {"address": 2 * OBJECT}), (advance, {"address": 2 * OBJECT}))
        self.assertEqual(summary(self.find()), [("false", "Counters", ["received", "sent"]),
                                                ("true", "std::atomic<long int>", ["generation"])])
        text = self.dtprof("sharing").stdout
        self.assertIn("in receive  atomics.cc:17\n", text)
        self.assertIn("in count  atomics.cc:12, inlined in send  atomics.cc:22\n", text)
        self.assertIn("with alignas(64)", text)


@needs("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objdump")
class Arm64(WrittenTest):
    tools, flags = "aarch64-linux-gnu-", []

    def test_addresses_from_the_registers_of_late_samples(self):
        self.run_together(self.late("write_sent", x0=OBJECT), self.late("read_limit_twice", x0=OBJECT),
                          self.late("write_received", x0=2 * OBJECT), self.late("write_received", x0=2 * OBJECT),
                          self.late("write_misses", x0=3 * OBJECT), self.late("write_misses", x0=3 * OBJECT + 64))
        self.assertEqual(summary(self.find()),
                         [("false", "struct stats", ["sent", "limit"]), ("true", "struct stats", ["received"])])

    def test_an_index_of_32_bits_ignores_the_rest_of_its_register(self):
        self.run_together(self.late("write_element", x0=OBJECT + 8, x1=0x7777ffffffff),
                          self.late("write_element", x0=OBJECT + 8, x1=0x555500000001))
        self.assertEqual([(finding["kind"], finding["between"]) for finding in self.find()["findings"]],
                         [("false", "elements")])

    def test_a_load_into_its_own_base_gives_no_address(self):
        self.run_together(self.late("follow", x0=OBJECT), self.late("write_sent", x0=OBJECT))
        report = self.find()
        self.assertEqual((summary(report), report["addressed_samples"]), ([], ROUNDS))


@needs_perf
class Recorded(CommandTest):
    def record(self, source, name, *flags):
        program = self.compile(source, "-D_GNU_SOURCE", *flags, output=name)
        self.dtprof("record", "-o", name + ".data", "--", program)
        return self.json("sharing", "-i", name + ".data")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two processors")
    def test_the_three_kinds_of_traffic(self):
        truly_shared = ("true", "struct total", ["value"])
        self.assertEqual(summary(self.record("sharing.c", "before")),
                         [("false", "struct stats", ["received", "sent"]), truly_shared])
        self.assertEqual(summary(self.record("sharing.c", "after", "-DFIXED")), [truly_shared])

    def test_a_hand_over_and_a_reused_allocation_are_no_finding(self):
        report = self.record("handover.c", "handover")
        self.assertEqual(summary(report), [])
        self.assertGreater(report["addressed_samples"], 20)


if __name__ == "__main__":
    main()
