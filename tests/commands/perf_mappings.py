"""Each sample goes to what was mapped at its time."""
import os

import recordings
import support
from perfdata import KERNEL, PID, USER, PerfData


class Mappings(recordings.RecordingTest):
    def setUp(self):
        super().setUp()
        self.data = PerfData()
        self.data.map_range("/opt/old", 0x1000, 0x3000)

    def found(self, keys="dso"):
        self.data.write(self.folder / "perf.data")
        return self.counts(keys)

    def test_anonymous_memory_is_the_program_only_where_its_code_was(self):
        self.data.map_range("/opt/library", 0x4000, 0x1000)
        self.data.fork(8)
        for path in ("//anon", "/anon_hugepage (deleted)"):
            self.data.map_range(path, 0x2000, 0x3000, pid=8)
            self.data.sample(0x3fff, pid=8)
            self.data.sample(0x4000, pid=8)
        self.data.comm("successor", pid=8, is_exec=True)
        self.data.map_range("//anon", 0x2000, 0x3000, pid=8)
        self.data.sample(0x3fff, pid=8)
        self.assertEqual(self.found(), {"old": 2, "[JIT] tid 8": 3})

    def test_code_that_moved_before_the_recording_fills_a_gap_in_its_file(self):
        for pid, path, start, offset, name in ((8, "/opt/server", 0x14000, 0x4000, "server"),
                                               (9, "/opt/server", 0x14000, 0x1000, "[JIT] tid 9"),
                                               (10, "/opt/server", 0x15000, 0x5000, "[JIT] tid 10"),
                                               (11, "/opt/other", 0x14000, 0x4000, "[JIT] tid 11")):
            self.data = PerfData()
            self.data.map_range("/opt/server", 0x11000, 0x1000, 0x1000, pid=pid)
            self.data.map_range("/anon_hugepage (deleted)", 0x12000, 0x2000, pid=pid)
            self.data.map_range(path, start, 0x1000, offset, pid=pid)
            self.data.sample(0x13000, pid=pid)
            self.assertEqual(self.found(), {name: 1})

    def test_a_file_that_was_overwritten_between_two_runs(self):
        path, second = self.folder / "perf.data", 10**9
        path.touch()
        began = path.stat().st_mtime_ns
        program = self.compile("tallies.c")
        for start, count in ((1000, 5), (100 * second, 2)):
            image = self.data.map(program, identify="inode", time=start)
            self.data.sample(image.at("read_seen"), count=count, time=start + 1)
        self.data.build_ids.append((image.path, USER, image.build_id()))
        path.write_bytes(self.data.to_bytes())
        os.utime(path, ns=(began + 101 * second,) * 2)
        if self.tool("stat", "-c", "%W", path).strip() == "0":
            self.skipTest("this file system keeps no birth times")
        self.assertEqual(self.members("struct tallies", "cycles"), {"seen": 2})

    def test_a_mapping_replaces_only_what_it_covers(self):
        self.data.sample(0x2000)
        self.data.map_range("/opt/new", 0x2000, 0x1000)
        for ip in (0x1fff, 0x2000, 0x2fff, 0x3000, 0x4000):
            self.data.sample(ip)
        self.assertEqual(self.found(), {"old": 3, "new": 2, "[unknown]": 1})

    def test_time_decides_and_not_the_order_in_the_file(self):
        self.data.sample(0x1000, count=3, time=9000, cpu=0)
        self.data.finish_round()
        self.data.map_range("/opt/new", 0x1000, 0x1000, time=8000)
        self.data.sample(0x1000, time=7000, cpu=1)
        self.assertEqual(self.found(), {"old": 1, "new": 3})

    def test_a_mapping_that_comes_after_more_samples_than_the_window_holds(self):
        self.data.sample(0x1000, time=9000)
        self.data.records[-1] = self.data.encode(self.data.records[-1]) * 400_000
        self.data.map_range("/opt/new", 0x1000, 0x1000, time=8000)
        self.assertEqual(self.found(), {"new": 400_000})
        self.assertEqual(self.counts("dso", "-i", "-", input=self.data.to_bytes(pipe=True), text=False), {"new": 400_000})

    def test_threads_share_mappings_and_children_copy_them(self):
        self.data.fork(PID, tid=7)
        self.data.fork(8)
        self.data.map_range("/opt/new", 0x1000, 0x1000)
        self.data.sample(0x1000, tid=7)
        self.data.sample(0x1000, pid=8)
        self.assertEqual(self.found("tid,comm,dso"), {("7", "workload", "new"): 1, ("8", "workload", "old"): 1})

    def test_exec_forgets_the_mappings(self):
        self.data.sample(0x3000)
        self.data.comm("renamed")
        self.data.sample(0x3000)
        self.data.comm("successor", is_exec=True)
        self.data.sample(0x3000)
        self.assertEqual(self.found("comm,dso"), {("workload", "old"): 1, ("renamed", "old"): 1, ("successor", "[unknown]"): 1})

    def test_a_reused_pid_starts_afresh(self):
        self.data.fork(8)
        self.data.comm("first", pid=8)
        self.data.map_range("/opt/new", 0x1000, 0x1000, pid=8)
        self.data.sample(0x1000, pid=8)
        self.data.fork(8)
        self.data.sample(0x1000, pid=8)
        self.assertEqual(self.found("comm,dso"), {("first", "new"): 1, ("workload", "old"): 1})

    def test_code_with_no_file_has_perfs_names(self):
        for start, path in ((0x10000, "//anon"), (0x20000, "[vdso]"), (0x30000, "/memfd:code (deleted)")):
            self.data.map_range(path, start, 0x1000)
            self.data.sample(start)
        self.data.map_range("/lib/modules/6.1/dm-mod.ko.xz", 1 << 63, 0x1000, mode=KERNEL)
        self.data.sample(1 << 63)
        self.assertEqual(self.found(), {f"[JIT] tid {PID}": 1, "[vdso]": 1, "memfd:code (deleted)": 1, "[dm_mod]": 1})

    def test_kernel_samples_are_the_same_with_and_without_their_commands(self):
        self.data.records.clear()
        text, module = 0xffffffff81000000, 0xffffffffc0000000
        self.data.map_range("[kernel.kallsyms]_text", text, 1 << 31, text, mode=KERNEL, time=0)
        self.data.map_range("/lib/modules/6.1/xfs.ko", module, 0x1000, mode=KERNEL, time=0)
        self.data.sample(text + 16, count=3, time=30)
        self.data.sample(text + 16, mode=USER, time=30)
        self.data.sample(module, count=2, time=30)
        self.data.comm("renamed", time=20)
        expected = {"[kernel.kallsyms]": 3, "[xfs]": 2, "[unknown]": 1}
        self.assertEqual(self.found(), expected)
        self.assertEqual(self.found("comm,dso"), {("renamed", dso): count for dso, count in expected.items()})

    def test_the_running_kernel_names_its_own_functions(self):
        with open("/proc/kallsyms") as lines:
            symbols = {line.split()[2]: int(line.split()[0], 16) for line in lines}
        if not symbols.get("_stext"):
            self.skipTest("the kernel hides its addresses")
        text = 0xffffffff9a000000
        for release, expected in ((os.uname().release, "schedule+0x0"), ("0.1", hex(symbols["schedule"] - symbols["_stext"]))):
            self.data = PerfData(release=release)
            self.data.map_range("[kernel.kallsyms]_stext", text, 1 << 26, text, mode=KERNEL)
            self.data.sample(text + symbols["schedule"] - symbols["_stext"])
            self.assertEqual(self.found("symoff"), {expected: 1})

    def test_a_kernel_at_a_hidden_address_gets_no_types(self):
        self.data.map_range("[kernel.kallsyms]_text", 0, 0, mode=KERNEL)
        self.data.sample(0xffffffff81000000)
        self.assertEqual(self.found(), {"[kernel.kallsyms]": 1})
        self.assertIn("kernel.kptr_restrict", self.complaint(status=0))

    def test_the_headers_build_id_does_not_vouch_for_a_file_that_was_replaced_meanwhile(self):
        program = self.compile("tallies.c")
        self.data.sample(self.data.map(program, identify="inode").at("read_seen"), count=5)
        os.rename(self.compile("tallies.c", "-DREORDERED", output="rebuilt"), program)
        image = self.data.map(program, identify="inode")
        self.data.build_ids.append((image.path, 2, image.build_id()))
        self.data.sample(image.at("read_seen"), count=2)
        self.data.write(self.folder / "perf.data")
        self.assertEqual(self.members("struct tallies", "cycles"), {"seen": 2})


support.main()
