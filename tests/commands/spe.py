"""Arm SPE traces become the samples that perf makes of them."""
import os
import pathlib
import random
import re
import shutil
import struct
import subprocess
import unittest

import perfdata
import recordings
import spedata
import support
from perfdata import PID, padded
from spedata import AMPERE_ONE, BRANCH, LOAD, NEOVERSE_N1, NEOVERSE_V2, NONE, OTHER_CORE, STORE, SpeData

LIST_SAMPLES = pathlib.Path(support.DTPROF).parent / "tests/tools/list_samples"
PERF = os.environ.get("PERF", "perf")


def perf_version():
    said = subprocess.check_output([PERF, "version"], text=True) if shutil.which(PERF) else ""
    return [int(number) for number in re.findall(r"\d+", said)[:2]]


def example(**options):
    """Two processes with different files at one address."""
    data = SpeData(**options)
    data.fork(7)
    data.fork(7, 8, parent=7)
    data.map_range("/opt/one", 0x1000, 0x1000)
    data.map_range("/opt/two", 0x1000, 0x1000, pid=7)
    return data


def loads(data, count, **fields):
    return b"".join(data.operation(0x1000, **{"context": PID, **fields}) for _ in range(count))


class Traces(recordings.RecordingTest):
    def found(self, data, keys="dso", *arguments, **form):
        data.write(self.folder / "perf.data", **form)
        return self.counts(keys, *arguments)

    def test_each_record_is_one_sample_in_every_form(self):
        for order, pipe, version in ("<", False, 2), ("<", True, 1), (">", False, 1), (">", True, 2):
            data = example(order=order, version=version)
            data.piece(loads(data, 3000, events=0x33c, latency=9) + data.operation(0x1000, BRANCH, context=PID))
            data.piece(bytes(30) + data.operation(0x1000, STORE, context=8) + bytes(9), cpu=1)
            self.assertEqual(self.found(data, "dso,cpu", pipe=pipe), {("one", "0"): 3001, ("two", "1"): 1})
            self.assertEqual(self.events("-i", "-", input=data.to_bytes(pipe=pipe), text=False),
                             [("memory", 3001, 3001), ("non-memory", 1, 1)])
            self.assertEqual(self.complaint(status=0), "")

    @support.needs("zstd")
    def test_a_trace_between_compressed_records(self):
        data = example()
        for _ in range(3):
            start = len(data.records)
            for _ in range(300):
                data.comm("busy")
            data.records[start:] = [data.compressed(b"".join(data.records[start:]), perfdata.COMPRESSED2)]
            data.piece(loads(data, 5))
        self.assertEqual(self.found(data), {"one": 15})

    def test_records_split_at_every_byte(self):
        data = example()
        for pair in zip(loads(data, 3), loads(data, 3, context=8)):
            for cpu, byte in enumerate(pair):
                data.piece(bytes([byte]), cpu=cpu)
        self.assertEqual(self.found(data), {"one": 3, "two": 3})

    def test_snapshots_that_overlap(self):
        data = example()
        first, both, second = loads(data, 2), loads(data, 3), loads(data, 4)
        data.piece(first + both)
        data.piece(both + second, offset=len(first))
        self.assertEqual(self.found(data), {"one": 9})

    def test_a_late_trace_meets_the_mappings_of_its_time(self):
        data = example()
        early = loads(data, 5)
        data.map_range("/opt/three", 0x1000, 0x1000)
        for _ in range(4):
            data.piece(loads(data, 2500), cpu=1)
            data.finish_round()
        data.piece(early)
        self.assertEqual(self.found(data), {"one": 5, "three": 10000})

    def test_threads_come_from_switches(self):
        def of_the_task(data, pid, tid):
            data.add_on(1, spedata.SWITCH, 0, b"", pid, tid)

        def at_the_start(data, pid, tid):
            data.add_on(1, spedata.ITRACE_START, 0, data.pack("II", pid, tid), pid, tid)

        for announce in of_the_task, at_the_start, lambda data, pid, tid: data.switch(1, pid, tid):
            data, trace = example(), b""
            for pid, tid, count in (PID, PID, 1), (7, 8, 2), (PID, PID, 4):
                announce(data, pid, tid)
                data.switch(0, 7, 7)
                trace += loads(data, count, context=None)
            # The context is an id from outside the container in which perf ran.
            data.piece(trace + loads(data, 8, context=99999), cpu=1, tid=7)
            self.assertEqual(self.found(data), {"one": 13, "two": 2})

    def test_buffers_of_threads_with_no_times(self):
        data = example(clock=None)
        data.piece(loads(data, 2, context=None, is_timed=False), cpu=NONE, tid=PID)
        data.piece(loads(data, 3, context=None, is_timed=False), cpu=NONE, tid=8)
        self.assertEqual(self.found(data), {"one": 2, "two": 3})
        self.assertIn("no samples with times", self.complaint("--time", "0,1"))

    def test_time_ranges_with_a_counter_that_wraps(self):
        data = example(clock=(spedata.SHIFT, spedata.MULTIPLIER, 10**9, 2**32 - 1000, 2**32 - 1))
        data.piece(loads(data, 2, time=(2**32 - 5) * spedata.TICK) + loads(data, 3, context=8, time=5 * spedata.TICK))
        wrap = f"{1 + 2**32 * spedata.TICK / 10**9:.9f}"
        self.assertEqual(self.found(data, "dso", "--time", "0," + wrap), {"one": 2})
        self.assertEqual(self.found(data, "dso", "--time", wrap + ","), {"two": 3})

    def test_a_source_means_what_its_core_says(self):
        for midr, level in (NEOVERSE_V2, "L2 hit"), (AMPERE_ONE, "L1 hit"), (OTHER_CORE, "L1 miss"):
            for version, cores in (1, [midr] * 2), (2, [NEOVERSE_N1, midr]):
                data = example(cores=cores, version=version)
                data.piece(loads(data, 1, source=8, events=spedata.L1_ACCESS | spedata.L1_MISS), cpu=1)
                self.assertEqual(self.found(data, "mem"), {level: 1})

    def test_losses_are_reported(self):
        data = example()
        data.piece(loads(data, 3) + loads(data, 1)[:14] + loads(data, 2))
        data.losses(spedata.TRUNCATED | spedata.PARTIAL)
        data.losses(spedata.COLLISION)
        self.assertEqual(self.found(data), {"one": 5})
        said = self.complaint(status=0)
        self.assertRegex(said, "buffer was full 1 time.*\n.*collided")
        self.assertNotIn("damaged", said)

    def test_damage_costs_one_record(self):
        data = example()
        data.piece(loads(data, 3) + loads(data, 1, extra=b"\xff") + loads(data, 2))
        self.assertEqual(self.found(data), {"one": 5})
        self.assertIn("has 1 damaged record;", self.complaint(status=0))

    def test_a_cut_trace_keeps_its_whole_records(self):
        data = example()
        data.piece(loads(data, 6))
        for form in {"pipe": True}, {"unfinished": True}:
            (self.folder / "perf.data").write_bytes(data.to_bytes(**form)[:-3])
            self.assertEqual(self.counts("dso"), {"one": 5})
            self.assertIn("cut short", self.complaint(status=0))

    def test_a_trace_that_is_later_than_the_first_window_holds(self):
        data = example()
        data.switch(0, PID, PID)
        early = loads(data, 5, context=None)
        data.switch(0, 7, 8)
        data.piece(loads(data, 1, context=8) * 300000, cpu=1)
        data.piece(early)
        self.assertEqual(self.found(data), {"one": 5, "two": 300000})

    @support.needs("aarch64-linux-gnu-gcc")
    def test_sharing_with_another_chip(self):
        data = SpeData()
        data.fork(PID, 2)
        program = data.map(self.compile("advised.c", "-shared", "-fPIC", "-fvisibility=hidden",
                                        compiler="aarch64-linux-gnu-gcc"))
        # write_sent() first sets a register to the value.
        for _ in range(50):
            data.piece(data.operation(program.at("write_sent") + 4, STORE, address=0x7008, context=PID))
            data.piece(data.operation(program.at("read_limit"), address=0x7010, source=13, context=2), cpu=1)
        data.write(self.folder / "perf.data")
        finding, = self.json("sharing")["findings"]
        self.assertEqual((finding["kind"], finding["members"]), ("false", ["sent", "limit"]))
        writer, reader = finding["parties"]
        self.assertEqual((writer["hitm"], reader["hitm"]), (0, reader["reads"]))
        members = self.json("report", "--type")["types"][0]["members"]
        self.assertEqual([each["levels"] for each in members if each["name"] == "limit"], [{"Remote": [50]}])


def random_recording(seed):
    """Threads that move between processors, and mappings that change under them."""
    chance = random.Random(seed)
    models = [NEOVERSE_N1, NEOVERSE_V2, AMPERE_ONE, OTHER_CORE]
    version, has_contexts = 1 + seed % 2, seed // 2 % 2
    cores = chance.choices(models, k=4) if version == 2 else [models[seed // 4 % 4]] * 4
    clock = (spedata.SHIFT, spedata.MULTIPLIER + chance.randrange(100), 0, 0, 2**56 - 1)
    data = example(cores=cores, version=version, clock=clock, reported=chance.choice([0, spedata.SNOOPED]))
    threads = [(PID, PID), (7, 7), (7, 8)]
    running, traces = [None] * 4, [b""] * 4
    for step in range(2000):
        cpu = chance.randrange(4)
        if not running[cpu] or chance.random() < 0.05:
            running[cpu] = chance.choice(threads)
            data.switch(cpu, *running[cpu])
        if chance.random() < 0.01:
            data.map_range(f"/opt/file{step}", 0x1000, 0x1000, pid=running[cpu][0])
        kind = chance.choice([LOAD, LOAD, STORE, BRANCH, b"\x49\x16", b"\x49\x05"])
        # Tags, the kernel's addresses, padding, a physical address, and a counter with a long index.
        address = chance.getrandbits(48) | chance.choice([0, 0x0b << 56, 0xffff << 48, 0xf3ff << 48])
        extra = chance.choice([b"", bytes(5), struct.pack("<BQ", 0xb3, 1 << 63 | 0x5000), b"\x21\x98\x34\x12"])
        traces[cpu] += data.operation(
            0x1000 + 4 * chance.randrange(1024), kind, address=address, latency=chance.randrange(4096),
            events=chance.getrandbits(chance.choice([11, 24])) & chance.getrandbits(24),
            source=0 if kind[1] & 1 else chance.randrange(16),
            context=running[cpu][1] if has_contexts else None, extra=extra)
        if chance.random() < 0.01:
            data.piece(padded(traces[cpu]), cpu=cpu)
            traces[cpu] = b""
    for cpu, trace in enumerate(traces):
        data.piece(padded(trace), cpu=cpu)
    return data


@unittest.skipUnless(LIST_SAMPLES.exists(), "needs tests/tools/list_samples, which `make check` builds")
@unittest.skipUnless(perf_version() >= [7, 3], "needs perf 7.3 or later, in PATH or in PERF")
class AgainstPerf(support.CommandTest):
    def ours(self, path):
        rows = map(str.split, self.tool(LIST_SAMPLES, path).splitlines())
        return [(row[1], *map(int, row[2:])) for row in rows if row[0] == "memory"]

    def perfs(self, path):
        listing = self.tool(PERF, "script", "--itrace=M", "--ns", "-i", path, "-F",
                            "pid,tid,cpu,time,addr,data_src,weight,ip,dso", env=self.env, stderr=subprocess.DEVNULL)
        rows = re.findall(r"(\d+)/(\d+) +\[(\d+)\] +([\d.]+): +(\w+) +(?:\(\S+\) +)?(\w+) \|.* (\d+) +(\w+) \((\S+)\)", listing)
        self.assertEqual(len(rows), len(listing.splitlines()), listing[:500])
        return [(dso, int(pid), int(tid), int(cpu), int(time.replace(".", "")), int(ip, 16), int(address, 16),
                 int(source, 16), int(weight)) for pid, tid, cpu, time, address, source, weight, ip, dso in rows]

    def check_equal(self, ours, perfs):
        self.assertGreater(len(ours), 1000)
        self.assertEqual(len(ours), len(perfs))
        for pair in zip(ours, perfs):
            self.assertEqual(*pair)

    def test_sample_for_sample(self):
        for seed in range(int(os.environ.get("SPE_SEEDS", 16))):
            with self.subTest(seed=seed):
                path = random_recording(seed).write(self.folder / "perf.data", pipe=seed % 3 == 2)
                self.check_equal(self.ours(path), self.perfs(path))

    def test_an_injected_file_has_the_same_samples(self):
        path = random_recording(3).write(self.folder / "perf.data")
        for options in ["--itrace=M", "--strip"], ["--itrace=M"], []:
            with self.subTest(options=options):
                self.tool(PERF, "inject", *options, "-i", path, "-o", "injected.data", env=self.env)
                self.check_equal(self.ours("injected.data"), self.ours(path))


if __name__ == "__main__":
    support.main()
