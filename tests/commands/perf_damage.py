"""Recordings that are cut, damaged or hostile give every whole sample, or a clear error."""
import os
import random
import subprocess

import perfdata
import recordings
import support
from perfdata import PerfData

SAMPLE_SIZE = 56


def example():
    data = PerfData("cpu-clock")
    data.map_range("/opt/one", 0x1000, 0x1000)
    data.sample(0x1000, count=100, exact=False)
    return data


class Damage(recordings.RecordingTest):
    def write(self, raw):
        (self.folder / "perf.data").write_bytes(raw)

    def check_one_warning(self, raw, samples, words):
        self.write(raw)
        self.assertEqual(self.events(), [("cpu-clock", samples, samples)])
        said = [line for line in self.complaint(status=0).splitlines() if "perf.data" in line]
        self.assertEqual(len(said), 1, said)
        self.assertIn(words, said[0])

    def test_a_killed_perf(self):
        raw = example().to_bytes(unfinished=True)
        self.check_one_warning(raw, 100, "cut short")
        self.check_one_warning(raw[:-1], 99, "cut short")

    def test_a_cut_anywhere_after_the_header(self):
        raw, end = example().to_bytes(), len(example().to_bytes(unfinished=True))
        for length, samples in ((len(raw) - 1, 100), (end, 100), (end - 3, 99), (end - 10 * SAMPLE_SIZE, 90)):
            self.check_one_warning(raw[:length], samples, "cut short")
        self.check_one_warning(example().to_bytes(pipe=True)[:-SAMPLE_SIZE - 4], 98, "cut short")

    @support.needs("zstd")
    def test_a_cut_in_compressed_data(self):
        data = example()
        data.sample(0x1000, count=9900, exact=False)
        raw = data.to_bytes(compress=perfdata.COMPRESSED2, unfinished=True)
        self.write(raw[:-20])
        self.assertTrue(9000 < self.events()[0][1] < 10000)
        self.assertIn("cut short", self.complaint(status=0))

    def test_zeros_in_place_of_records(self):
        data = example()
        data.records.insert(62, bytes(4096))
        self.check_one_warning(data.to_bytes(), 60, "damaged near byte")

    def test_a_sample_that_is_too_short(self):
        data = example()
        data.records.insert(30, data.record(perfdata.SAMPLE, 2, bytes(16)))
        self.check_one_warning(data.to_bytes(), 100, "1 damaged record")

    def test_what_is_no_recording_is_refused_by_name(self):
        for raw, words in ((b"", "is empty"), (b"\x7fELF" + bytes(200), "is not a recording"), (b"0x1234\n", "--binary"),
                           (example().to_bytes()[:60], "within its header"), (example().to_bytes()[:150], "list of events"),
                           (PerfData().to_bytes(), "no samples")):
            self.write(raw)
            self.assertRegex(self.complaint(), "perf.data.*" + words)
        os.mkdir(self.folder / "folder")
        self.assertIn("folder is a folder", self.complaint("-i", "folder"))
        self.assertIn("absent: no such file", self.complaint("-i", "absent"))
        self.assertIn("/dev/zero is not a recording", self.complaint("-i", "/dev/zero"))

    def test_flipped_bytes_give_a_result_or_an_error(self):
        generator, raw = random.Random(1), example().to_bytes()
        for _ in range(40):
            changed = bytearray(raw)
            for _ in range(4):
                changed[generator.randrange(600)] = generator.choice((0, 1, 0x7f, 0xff))
            self.write(changed)
            done = subprocess.run([support.DTPROF, "report"], cwd=self.folder, env=self.env, capture_output=True)
            self.assertIn(done.returncode, (0, 1), done.stderr)
            self.assertNotIn(b"Sanitizer", done.stderr)

    def test_compressed_data_that_expands_without_end(self):
        data = example()
        # A zstd frame of run-length blocks: four bytes stand for 128 kB of records that mean nothing.
        block = (128 << 10 << 3 | 1 << 1).to_bytes(3, "little") + b"\x40"
        data.records.append(data.record(perfdata.COMPRESSED, 0, bytes.fromhex("28b52ffd0038") + block * 16000))
        data.records += [data.record(perfdata.COMPRESSED, 0, block * 16000)] * 100
        self.write(data.to_bytes())
        self.assertIn("expands more than 4096 times", self.complaint(**self.limited(64)))

    def test_many_children_of_a_process_with_many_mappings(self):
        data = example()
        for i in range(20000):
            data.map_range("/opt/two", (1 << 40) - i * 0x2000, 0x1000)
        for pid in range(10000, 20000):
            data.fork(pid)
            data.map_range("/opt/three", 1 << 40, 0x1000, pid=pid)
        data.sample(1 << 40, pid=19999)
        data.sample(1 << 40)
        self.write(data.to_bytes())
        self.assertEqual(self.counts("dso", **self.limited(100)), {"one": 100, "two": 1, "three": 1})

    def test_memory_does_not_follow_the_samples_without_rounds(self):
        data = example()
        data.records.append(data.encode(data.records[-1]) * 1_500_000)
        self.write(data.to_bytes())
        self.assertEqual(self.counts("dso", "-j", "1", **self.limited(64)), {"one": 1_500_100})

    def test_too_many_events(self):
        data = example()
        data.records += [data.record(64, 0, data.attributes(0))] * 20000
        self.write(data.to_bytes(pipe=True))
        self.assertIn("more than 16384 events", self.complaint(**self.limited(64)))

    def test_a_line_without_end(self):
        self.write(b"1" * (17 << 20))
        self.assertIn("over 16 MB", self.complaint("--binary", support.DTPROF, **self.limited(100)))


support.main()
