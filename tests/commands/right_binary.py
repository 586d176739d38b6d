"""Only the file that ran is used; any other is named, with the remedy."""
import os
import shutil

import support
from binaries import DEBIT, BinaryTest, needs_x86
from perfdata import KERNEL, PerfData


class Programs(BinaryTest):
    def setUp(self):
        super().setUp()
        self.program = self.ledger()

    def rebuild(self, keeps_inode, keeps_time):
        before = self.program.stat()
        rebuilt = self.ledger("-DREORDERED", output="rebuilt")
        (shutil.copyfile if keeps_inode else os.rename)(rebuilt, self.program)
        written = before.st_mtime_ns if keeps_time else (self.folder / "perf.data").stat().st_mtime_ns + 10**9
        os.utime(self.program, ns=(written, written))

    def test_a_missing_binary(self):
        self.record(self.program, ["read_debit"])
        self.assertEqual(self.outcome(), DEBIT)
        self.program.unlink()
        self.assert_problem("no-binary", "program was not found.*--symfs")
        self.assertRegex(self.dtprof("report", "--type").stdout, r"100\.0+% no-binary: .*program was not found")

    def test_stripped_binaries(self):
        self.record(self.program, ["read_debit"], identify="mmap")
        for flag, reason in (("--strip-debug", "no-debuginfo"), ("--strip-all", "no-symbol")):
            self.tool("strip", "-p", flag, self.program)
            self.assert_problem(reason, "program .*no debug information; build it with -g")

    def test_a_rebuilt_binary_is_never_used(self):
        for identify, keeps_inode, keeps_time, sign in (
                ("mmap", True, True, "build id"), ("header", True, True, "build id"), ("inode", False, True, "inode"),
                ("inode", True, False, "written after"), (None, True, False, "written after")):
            with self.subTest(identify=identify, sign=sign):
                self.record(self.ledger(), ["read_debit"], identify=identify)
                self.assertEqual(self.outcome(), DEBIT)
                self.rebuild(keeps_inode, keeps_time)
                self.assert_problem("changed-binary", f"program is not the file that was recorded: .*{sign}")

    def test_a_copy_that_sets_the_time_back(self):
        self.record(self.ledger("-Wl,--build-id=none"), ["read_debit"], identify="inode")
        self.assertEqual(self.outcome(), DEBIT)
        self.rebuild(keeps_inode=True, keeps_time=True)
        self.assert_problem("changed-binary", "written after")

    def test_the_build_id_outweighs_inode_and_time(self):
        self.record(self.program, ["read_debit"], identify="mmap")
        os.rename(shutil.copy(self.program, self.folder / "copy"), self.program)
        self.assertEqual(self.outcome(), DEBIT)

    def test_perfs_copy_outlives_a_rebuild(self):
        self.record(self.program, ["read_debit"], identify="mmap")
        copy = self.folder / ".debug" / self.build_id_path(self.program) / "elf"
        copy.parent.mkdir(parents=True)
        shutil.copy(self.program, copy)
        self.rebuild(False, False)
        self.assertEqual(self.outcome(), DEBIT)

    def test_symfs_is_taken_at_the_users_word_unless_a_build_id_objects(self):
        (self.folder / "root/opt").mkdir(parents=True)
        self.record(self.program, ["read_debit"], name="with.data", identify="mmap")
        data = PerfData()
        data.sample(data.map(self.program, identify="inode", name="/opt/program").at("read_debit"))
        data.write(self.folder / "perf.data")
        shutil.copy(self.program, self.folder / "root/opt/program")
        self.assertEqual(self.outcome("--symfs", "root"), DEBIT)
        self.program.unlink()
        self.ledger("-DREORDERED", output="root/program")
        self.assert_problem("changed-binary", "root/program .*build id", "-i", "with.data", "--symfs", "root")

    def test_a_mapped_path_that_is_no_regular_file(self):
        self.record(self.program, ["read_debit"])
        for make, remove, cause in ((os.mkfifo, os.unlink, "not a regular file"), (os.mkdir, os.rmdir, "a folder"),
                                    (lambda path: os.symlink(os.devnull, path), os.unlink, "not a regular file")):
            self.program.unlink(missing_ok=True)
            make(self.program)
            self.assert_problem("no-binary", f"program cannot be used: it is {cause}")
            remove(self.program)

    @needs_x86
    def test_other_processors(self):
        for machine, reason, cause in (("aarch64", "changed-binary", "another processor"),
                                       ("riscv64", "unsupported-arch", "a processor that dtprof can analyse")):
            data = PerfData(machine=machine)
            data.sample(data.map(self.program).at("read_debit"))
            data.write(self.folder / "perf.data")
            self.assert_problem(reason, cause)

    def test_the_vdso_is_that_of_the_running_kernel_only(self):
        for release, is_found in ((os.uname().release, True), ("1.2.3", False)):
            data = PerfData(release=release, machine=os.uname().machine)
            data.map_range("[vdso]", 0x7000, 0x2000)
            data.sample(0x7100)
            data.write(self.folder / "perf.data")
            self.assertEqual(self.outcome()[0], "no-symbol" if is_found else "no-binary")


@needs_x86
class Kernel(BinaryTest):
    FLAGS = ["-fno-pie", "-mcmodel=kernel", "-fcf-protection=none"]

    def test_the_kernel_is_found_and_its_slide_undone(self):
        (self.folder / "debug/boot").mkdir(parents=True)
        kernel = self.ledger(*self.FLAGS, "-nostdlib", "-static", "-Wl,-emain,-Ttext=0xffffffff81000000",
                             "-Wl,--defsym=_text=0xffffffff81000000,--defsym=_stext=_text+16", output="debug/boot/vmlinux-9.9")
        for anchor in ("_text", "_stext", "_text"):
            data = PerfData(release="9.9")
            data.sample(data.map_kernel(kernel, anchor=anchor).at("read_debit"))
            data.write(self.folder / "perf.data")
            self.assertEqual(self.outcome("-k", kernel), DEBIT)
            self.assertEqual(self.outcome("--debug-dir", "debug"), DEBIT)
        self.assert_problem("no-binary", "no vmlinux or boot image was found for the kernel 9.9.*-k")
        self.assert_problem("no-binary", "absent cannot be used", "-k", "absent")
        self.assert_problem("no-symbol", "program has no symbol _text.*-k", "-k", self.ledger())

    def test_a_module_is_relocated(self):
        folder = self.folder / "debug/lib/modules/9.9/extra"
        folder.mkdir(parents=True)
        module = self.compile("kernel_module.c", "-c", *self.FLAGS, output=folder / "tiny-disk.ko")
        self.assertEqual([(row["function"], row["type"], row["member"]) for row in self.rows("--all", module) if "type" in row],
                         [("read_errors", "struct device", "errors"), ("read_opened", "struct device", "opened"),
                          ("read_drift", "struct clock", "drift")])
        for recorded in ("/lib/modules/9.9/extra/tiny-disk.ko.xz", "[tiny_disk]"):
            data = PerfData(release="9.9")
            data.map_range(recorded, 0xffffffffc1230000, 0x1000, mode=KERNEL)
            data.sample(0xffffffffc1230000)
            data.write(self.folder / "perf.data")
            self.assert_problem("no-binary", "--debug-dir")
            self.assertEqual(self.outcome("--debug-dir", "debug"), ("struct device", "errors"))
            self.assertEqual(self.outcome("--debug-dir", "debug", "--dsos", "tiny_disk"), ("struct device", "errors"))


support.main()
