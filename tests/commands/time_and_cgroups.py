"""--time, the strips over time, and the key cgroup."""
import re
import subprocess

import recordings
import support
from members import MembersTest
from perfdata import PerfData

SECOND = 10**9


def a_sample_a_second():
    """From second 100 to second 200, each on a processor of that number."""
    data = PerfData()
    data.map_range("/opt/one", 0x1000, 0x1000)
    for second in range(100, 201):
        data.sample(0x1000, cpu=second, time=second * SECOND)
    return data


class Times(recordings.RecordingTest):
    def setUp(self):
        super().setUp()
        self.path = a_sample_a_second().write(self.folder / "perf.data")

    def seconds(self, ranges, *arguments, **options):
        return sorted(map(int, self.counts("cpu", "--time", ranges, *arguments, **options)))

    def test_ranges(self):
        for ranges, expected in {
            "110,112": [110, 111, 112], "110.000000001,111.999999999": [111], ",101.5": [100, 101], "199,": [199, 200],
            "199": [199, 200], "105,105 150,151": [105, 150, 151], "98%-100%": [198, 199, 200], "2%": [100, 101],
            "2%/2": [102, 103], "2%/50": [198, 199, 200], "0.5%/3": [101], "1%/1,50%-52%, 1%/3": [100, 102, 150, 151],
        }.items():
            with self.subTest(ranges):
                self.assertEqual(self.seconds(ranges), expected)

    def test_percentages_are_of_each_input(self):
        later = PerfData()
        later.sample(0x1000, cpu=1, time=900 * SECOND)
        later.sample(0x1000, cpu=2, time=901 * SECOND)
        later.write(self.folder / "later.data", pipe=True)
        self.assertEqual(self.seconds("1%/100", "-i", "perf.data", "-i", "later.data"), [2, 199, 200])

    def test_a_counter_advances_in_samples_that_are_left_out(self):
        data = PerfData("cycles", "instructions")
        for second in (1, 2, 3):
            data.sample(0x1000, time=second * SECOND, counters=[10 * second, 7 * second])
        data.write(self.path)
        self.assertEqual(self.events("--time", "3,"), [("cycles", 1, 10), ("instructions", 1, 7)])

    def test_bad_ranges(self):
        for ranges, fault in {
            "": "no range", "5,4": "ends before", "1s,2s": "not a number", "-1,": "not a number", "1,2,3": "not a number",
            "9" * 30: "not a number", "110, 120": "overlap", "10%/0": "numbered", "10%/1.5": "numbered",
            "10%/11": "past 100%", "90%-101%": "past 100%", "60-100%": "missing", "20%-10%": "does not end after",
        }.items():
            with self.subTest(ranges):
                self.assertIn(fault, self.complaint(f"--time={ranges}", status=2))

    def test_a_range_with_no_samples_says_where_they_are(self):
        self.assertIn("from 100.000000000 to 200.000000000", self.complaint("--time", "1,2"))

    def test_a_pipe_takes_only_seconds(self):
        piped = {"input": a_sample_a_second().write(self.path, pipe=True).read_bytes(), "text": False}
        self.assertEqual(self.seconds("200,", "-i", "-", **piped), [200])
        self.assertIn("save it to a file", self.complaint("--time", "10%/1", "-i", "-", **piped))

    def test_inputs_with_no_times(self):
        data = PerfData()
        data.sample(0x1000, time=0)
        data.write(self.path)
        (self.folder / "list").write_text("1000\n")
        for arguments in ([], ["-i", "list", "--binary", support.DTPROF]):
            for ranges in (",5", "10%"):
                self.assertIn("no samples with times", self.complaint("--time", ranges, *arguments))

    def test_every_command_takes_it(self):
        for command in (["annotate"], ["layout"], ["sharing"], ["diff", "perf.data", "perf.data"]):
            self.assertIn("no sample lies in --time '1,2'", self.dtprof(*command, "--time", "1,2", status=1).stderr)

    def test_diff_takes_a_range_for_each_side(self):
        for ranges, empty in (("1,2:110,", "'1,2'"), ("110,:3,4", "'3,4'")):
            self.assertIn(empty, self.dtprof("diff", "perf.data", "perf.data", "--time", ranges, status=1).stderr)

    @recordings.needs_perf
    def test_counts_are_perfs(self):
        def perf(*arguments):
            return subprocess.run(["perf", *arguments], cwd=self.folder, check=True, capture_output=True, text=True).stdout

        perf("record", "--no-bpf-event", "-N", "--timestamp-boundary", "-e", "cpu-clock:u", "-o", "perf.data", "--",
             "sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done")
        times = re.findall(r"[\d.]+", perf("script", "-i", "perf.data", "-F", "time", "--ns"))
        for ranges in (f"{times[3]},{times[-5]}", "60%-100%", "50%/1"):
            self.assertEqual(self.events("--time", ranges)[0][1], len(perf("script", "-i", "perf.data", "-F", "time", "--time", ranges).split()))


class Strips(MembersTest):
    def strips(self, *arguments):
        """{name: [(share, start, end)]}"""
        page = self.dtprof("report", "--html", "-", *arguments).stdout
        return {name: [tuple(map(float, bar)) for bar in re.findall(r'title="([\d.]+)% in ([\d.]+)%-([\d.]+)%', bars)]
                for bars, name in re.findall(r"<div>(<i style.*)</div>\n<a [^>]*>([^<]*)", page)}

    def setUp(self):
        """struct conn has a quarter of the first half of the time, and nothing of the second."""
        super().setUp()
        self.build()
        data = PerfData()
        program = data.map(self.program)
        # Outward from the middle, so that the slices must widen toward both ends.
        for step in sorted(range(1000), key=lambda step: abs(step - 500)):
            time = 5 * SECOND + step * SECOND // 10
            data.sample(0x10, time=time, period=3)
            if step < 500:
                data.sample(program.at("get_next"), time=time)
        data.write(self.folder / "perf.data")

    def test_shares_lie_at_their_times(self):
        strips = self.strips()
        conn, everything = strips["struct conn"], strips["(sample rate)"]
        self.assertEqual({share for share, _, _ in conn[:-1]}, {25})
        self.assertEqual(conn[0][1], 0)
        self.assertTrue(conn[-1][1] <= 50 <= conn[-1][2] + 0.1, conn[-1])
        self.assertTrue(30 <= len(everything) <= 64)
        self.assertEqual(everything[-1][2], 100)

    def test_strips_cover_only_the_chosen_time(self):
        self.assertEqual(self.strips("--time", "40%")["struct conn"][-1][::2], (25, 100))


class SecondReading(MembersTest):
    def test_sharing_sees_only_the_chosen_time(self):
        """Two threads write one member in the first second, and one thread in the next."""
        self.build()
        data = PerfData()
        program = data.map(self.program)
        for step in range(2000):
            thread = step % 2 if step < 1000 else 0
            data.sample(program.at("set_sent"), time=SECOND + step * 10**6, tid=10 + thread, cpu=thread, address=0x7000)
        data.write(self.folder / "perf.data")
        self.assertTrue(self.json("sharing", "--time", "50%/1")["findings"])
        self.assertEqual(self.json("sharing", "--time", "50%/2")["findings"], [])


class Cgroups(recordings.RecordingTest):
    def write(self, name="perf.data", web="/system.slice/web.service", **options):
        data = PerfData(**options)
        data.cgroup(1, "/")
        data.cgroup(2, web)
        for cgroup in (1, 2, 3, 4):
            data.sample(0x1000, count=cgroup, cgroup=cgroup, physical=0x5000)
        data.cgroup(3, "/system.slice/db.service/pool")
        data.write(self.folder / name)

    def test_key(self):
        for order in "<>":
            self.write(order=order)
            self.assertEqual(self.counts("cgroup"), {"/": 1, "/system.slice/web.service": 2,
                                                     "/system.slice/db.service/pool": 3, "[unknown]": 4})
        for form in ("--stdio", "--csv"):
            self.assertIn("/system.slice/web.service", self.dtprof("report", "-s", "cgroup", form).stdout)

    def test_inputs_agree_by_path_and_not_by_id(self):
        self.write()
        self.write("other.data", web="/other")
        counts = self.counts("cgroup", "-i", "perf.data", "-i", "other.data")
        self.assertEqual((counts["/"], counts["/other"], counts["/system.slice/web.service"]), (2, 2, 2))

    def test_filter(self):
        self.write()
        for names, samples in {"/": 1, "/system.slice": 5, "system.slice/web.service": 2, "db.service": 3,
                               "pool,/": 4, "/system.slice/db.service/": 3}.items():
            with self.subTest(names):
                self.assertEqual(self.counts("cpu", "--cgroups", names), {"0": samples})
        for names in ("web", "/pool"):
            self.assertIn("-s cgroup", self.complaint("--cgroups", names))

    def test_a_recording_without_them_says_how_to_make_one(self):
        a_sample_a_second().write(self.folder / "perf.data")
        for arguments in (["-s", "cgroup"], ["--cgroups", "/"]):
            self.assertIn("record --all-cgroups", self.complaint(*arguments))


if __name__ == "__main__":
    support.main()
