"""Whatever the threads do and whatever befalls the cache, the report is the same to the byte."""
import os
import random
import subprocess
import time

import support
from binaries import BinaryTest, many_functions
from perfdata import PerfData

COUNT = 400
REPORT = ["report", "-s", "type,typeoff,var,symoff,srcline", "--json"]


class SameBytes(BinaryTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(6)
        self.program = self.compile_text(many_functions(COUNT), "-O1", "-fcf-protection=none")
        self.functions = [f"f{number}" for number in range(COUNT)]
        self.record(self.program, self.functions)
        self.expected = self.dtprof(*REPORT, "--no-cache", "-j1").stdout
        self.assertIn(f"struct s{COUNT - 1}", self.expected)

    def assert_same(self, *arguments):
        done = self.dtprof(*REPORT, *arguments)
        self.assertEqual((done.stdout, done.stderr), (self.expected, ""))

    def record_part(self, name):
        return self.record(self.program, self.random.sample(self.functions, COUNT // 3), name=name)

    def start(self, *arguments):
        return subprocess.Popen([support.DTPROF, *REPORT, *arguments], cwd=self.folder, env=self.env, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def test_cold_warm_and_partly_warm_on_any_number_of_threads(self):
        layouts = self.dtprof("report", "--type", "--no-cache").stdout
        for threads in ("-j1", "-j2", "-j8"):
            self.dtprof("cache", "clear")
            self.assert_same(threads)
            self.assert_same(threads)
            self.dtprof("cache", "clear")
            self.dtprof("report", "-i", self.record_part("part.data"), threads)
            self.dtprof(*REPORT, "-i", self.record_part("part.data"), threads)
            self.assertEqual(self.dtprof("report", "--type", threads).stdout, layouts)
            self.assert_same(threads)

    def test_flipped_and_cut_entries_are_misses_and_are_mended(self):
        self.assert_same()
        entry, = self.entries()
        sound = entry.read_bytes()
        for number in range(40):
            damaged = bytearray(sound)
            at = self.random.randrange(len(sound) if number % 4 else 120)
            if number % 3:
                damaged[at] ^= 1 << self.random.randrange(8)
            else:
                del damaged[at:]
            entry.write_bytes(damaged)
            self.dtprof("cache", "verify", status=1)
            self.assert_same()
            self.dtprof("cache", "verify")

    def test_foreign_entries_are_misses(self):
        self.dtprof("resolve", "--all", self.ledger(output="other"))
        foreign, = self.entries()
        self.assert_same()
        entry, = set(self.entries()) - {foreign}
        for make in (lambda path: os.link(foreign, path), os.mkfifo, lambda path: path.write_text("text\n" * 99),
                     lambda path: path.symlink_to(self.folder / "perf.data")):
            entry.unlink()
            make(entry)
            self.assert_same()
            self.assertEqual(self.work("report"), (COUNT, 0))

    def test_killed_writers(self):
        started = time.monotonic()
        self.assert_same()
        duration = time.monotonic() - started
        for _ in range(25):
            self.entries()[0].unlink()
            with self.start() as writer:
                time.sleep(self.random.uniform(0, duration))
                writer.kill()
            self.dtprof("cache", "verify")
            self.assert_same()

    def test_eight_writers_at_once(self):
        parts = [self.record_part(f"{number}.data") for number in range(8)]
        expected = [self.dtprof(*REPORT, "-i", part, "--no-cache").stdout for part in parts]
        for _ in range(4):
            writers = [self.start("-i", part) for part in parts]
            self.dtprof("cache", "clear")
            self.assertEqual([writer.communicate()[0] for writer in writers], expected)
            self.dtprof("cache", "verify")
            self.assert_same()
            self.dtprof("cache", "clear")


class Excerpts(BinaryTest):
    """A warm report loads only the instructions that samples are put down to."""

    def setUp(self):
        super().setUp()
        data = PerfData("cpu-clock")
        image = data.map(self.compile("pointers.c", "-shared", "-fPIC"))
        for function in ("jump_table", "strided", "slot_of_two_scopes"):
            for offset in range(64):
                data.sample(image.at(function) + offset, exact=False)
        data.write(self.folder / "perf.data")

    def test_late_samples_move_as_in_whole_functions(self):
        expected = self.json(*REPORT[:-1], "--no-cache")
        self.assertLessEqual({"struct leaf", "(ambiguous-skid)"}, {row["type"] for row in expected["rows"]})
        for _ in "cold", "warm":
            self.assertEqual(self.json(*REPORT[:-1]), expected)

    def test_no_excerpt_is_stored(self):
        self.dtprof("report")
        self.dtprof(*REPORT)  # which adds source lines to the entry
        self.assertEqual(self.json("annotate"), self.json("annotate", "--no-cache"))


support.main()
