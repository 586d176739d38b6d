"""Every form of perf.data gives the same samples."""
import collections
import subprocess

import perfdata
import recordings
import support
from perfdata import PerfData


def example(**options):
    data = PerfData("cycles", "cpu-clock", **options)
    data.map_range("/opt/one", 0x1000, 0x1000)
    data.map_range("/opt/two", 0x2000, 0x1000)
    for i in range(300):
        data.sample(0x1000 + i, period=10, cpu=i % 2)
    data.finish_round()
    data.sample(0x2000, count=7, event=1, period=3, cpu=1, exact=False)
    return data


class Forms(recordings.RecordingTest):
    def check_example(self, *arguments, **options):
        self.assertEqual(self.counts("dso,cpu", *arguments, **options), {("one", "0"): 150, ("one", "1"): 150, ("two", "1"): 7})
        self.assertEqual(self.events(*arguments, **options), [("cycles", 300, 3000), ("cpu-clock", 7, 21)])

    def test_file_and_pipe_in_both_byte_orders(self):
        for order in "<>":
            for pipe in (False, True):
                with self.subTest(order=order, pipe=pipe):
                    path = example(order=order).write(self.folder / "perf.data", pipe=pipe)
                    self.check_example()
                    self.check_example("-i", "-", input=path.read_bytes(), text=False)

    @support.needs("zstd")
    def test_records_split_across_compressed_records(self):
        for kind in (perfdata.COMPRESSED, perfdata.COMPRESSED2):
            for pipe in (False, True):
                with self.subTest(kind=kind, pipe=pipe):
                    example().write(self.folder / "perf.data", pipe=pipe, compress=kind)
                    self.check_example()

    def test_a_long_compressed_recording_follows_its_mappings(self):
        data = PerfData("cycles")
        for turn in range(20):
            if turn % 5 == 0:
                data.map_range(f"/opt/{turn}", 0x1000, 0x1000)
            for i in range(2500):
                data.sample(0x1000 + i, cpu=turn % 2)
            data.finish_round()
        for kind in (None, perfdata.COMPRESSED2):
            data.write(self.folder / "perf.data", compress=kind)
            self.assertEqual(self.counts("dso"), {name: 12500 for name in ("0", "5", "10", "15")})

    def test_directory(self):
        example().write_directory(self.folder / "perf.data")
        self.check_example()
        self.check_example("-i", "perf.data/data")

    def test_files_merge_by_event_name(self):
        example().write(self.folder / "a")
        other = PerfData("cpu-clock", "page-faults")
        other.map_range("/opt/two", 0x9000, 0x1000)
        other.sample(0x9000, count=2)
        other.sample(0x9000, event=1)
        other.write(self.folder / "b", pipe=True)
        self.assertEqual(self.events("-i", "a", "-i", "b"), [("cycles", 300, 3000), ("cpu-clock", 9, 23), ("page-faults", 1, 1)])
        self.assertEqual(self.counts("dso", "-i", "a", "-i", "-", input=other.to_bytes(pipe=True), text=False),
                         {"one": 300, "two": 10})

    def test_fields_after_those_of_varying_size(self):
        for order in "<>":
            data = PerfData(order=order)
            for size, source in ((0, perfdata.LOAD), (3, perfdata.STORE), (20, perfdata.STORE)):
                data.sample(0x1000, address=1, callchain=[5] * size, raw=b"r" * size, branches=[(1, 2, 3)] * size,
                            registers={"ax": 1} if size else {}, stack=b"s" * size, latencies=(9, 1), source=source,
                            interrupt_registers={"bx": 2})
            data.write(self.folder / "perf.data")
            self.assertEqual({op.lower(): count for op, count in self.counts("op").items()}, {"load": 1, "store": 2})

    def test_leader_sampling_gives_each_counter_its_advance(self):
        data = PerfData("cycles", "instructions", "cache-misses")
        for counters in ([100, 40, 0], [250, 40, 0], [300, 90, 2]):
            data.sample(0x1000, counters=counters)
        data.write(self.folder / "perf.data")
        self.assertEqual(self.events(), [("cycles", 3, 300), ("instructions", 2, 90), ("cache-misses", 1, 2)])

    def test_events_without_samples_are_no_columns(self):
        data = PerfData("dummy:u", "cycles", "instructions")
        data.sample(0x1000, event=1)
        data.write(self.folder / "perf.data")
        self.assertEqual(self.events(), [("cycles", 1, 1)])

    def test_trace_data_is_skipped_with_the_remedy(self):
        data = example()
        data.trace(data.encode(data.records[-1]) * 5000)
        data.sample(0x2000, event=1)
        for pipe in (False, True):
            raw = data.to_bytes(pipe=pipe)
            self.assertEqual(self.counts("dso", "-i", "-", input=raw, text=False), {"one": 300, "two": 8})
        data.write(self.folder / "perf.data")
        self.assertRegex(self.complaint(status=0), "perf inject --itrace=.* -i perf.data -o")

    def test_lost_samples_are_reported(self):
        data = example()
        data.lost(40)
        data.lost(2)
        data.write(self.folder / "perf.data")
        text, data = self.dtprof("report", "-s", "dso"), self.dtprof("report", "-s", "dso", "--json")
        self.assertIn("42 samples (12.0%) lost", text.stdout)
        self.assertEqual(text.stderr, "")
        self.assertIn("42 samples (12.0%) lost", data.stderr)

    def test_other_architectures_are_counted(self):
        example(machine="s390x", order=">").write(self.folder / "perf.data")
        other = self.json("report", "--type")["other"]
        self.assertEqual([(each["reason"], each["samples"]) for each in other], [("unsupported-arch", [300, 7])])

    def test_the_recorded_cache_line_size_is_used(self):
        program = self.compile("tallies.c")
        for line_size, lines in ((None, 64), (128, 128), (7, 64)):
            data = PerfData(line_size=line_size)
            data.sample(data.map(program).at("read_seen"))
            data.write(self.folder / "perf.data")
            self.assertEqual(self.json("report", "--type")["cache_line_size"], lines)


class RealPerf(recordings.RecordingTest):
    @recordings.needs_perf
    def test_counts_agree_with_perf(self):
        for name in ("first", "second"):
            self.compile("family.c", "-shared", "-fPIC", "-DLIBRARY=" + name, output=name + ".so")
        self.compile("family.c", "-ldl", output="parent")
        self.compile("family.c", "-ldl", "-no-pie", output="successor")
        record = ["perf", "record", "-q", "-N", "--no-bpf-event", "-e", "cpu-clock:u"]
        for number, form in enumerate(([], ["-z"], ["--threads"], ["-o", "-"], ["--call-graph", "dwarf,512"])):
            with self.subTest(form=form):
                path = self.folder / f"{number}.data"
                with open(self.folder / "output", "wb") as output:
                    done = subprocess.run([*record, "-o", path, *form, "./parent", "./successor"], cwd=self.folder,
                                          env=self.env, stdout=output)
                if done.returncode and form:
                    self.skipTest("this perf lacks " + form[0])
                if "-" in form:
                    (self.folder / "output").rename(path)
                lines = self.tool("perf", "script", "-G", "-i", path, "-F", "ip,sym,dso", env=self.env).splitlines()
                expected = collections.Counter((line.split("/")[-1][:-1], line.split()[1]) for line in lines)
                found = self.counts("dso,sym", "-i", path, "--skid=none")
                self.assertEqual(sum(found.values()), len(lines))
                for key in (("parent", "in_thread"), ("first.so", "first"), ("second.so", "second"), ("successor", "main")):
                    self.assertEqual(found[key], expected[key])


support.main()
