"""FreeBSD's hwpmc logs, which the tests write, of files that clang and lld build for FreeBSD."""
import re
import shutil
import struct

import pmclog
import recordings
import support
from binaries import BinaryTest
from pmclog import KERNEL, RATE, PmcLog

RECEIVED, OWNED = ("struct socket", "received"), ("struct socket", "latch.word")
PROGRAM, LIBRARY, RTLD = "/usr/local/bin/server", "/usr/lib/libsock.so.1", "/libexec/ld-elf.so.1"
BASE, RTLD_BASE = 0x2d1c4a600000, 0x3b7e11200000
ROOT = ("--symfs", "root")


class Built:
    """A file's entry, its first page of code, and the addresses after its accesses and calls."""

    def __init__(self, test, path):
        self.path = path
        headers = test.tool("readelf", "-hlW", path)
        self.entry = int(re.search(r"Entry point address: +(\w+)", headers)[1], 16)
        segment = re.search(r"LOAD +\w+ (\w+) .* R E ", headers)
        self.code = int(segment[1], 16) if segment else 0
        self.listing = test.tool("llvm-objdump", "-d", "--no-show-raw-insn", path)
        self.late = self.after("peek", r"(?:movq\s+\(|ldr)")[0]
        self.taken = self.after("take", r"(?:movl|str)")[0]

    def after(self, function, instruction=r"(?:call|bl\b)"):
        code = self.listing.split(f"<{function}>:\n")[1].split("\n\n")[0]
        return [int(found, 16) for found in re.findall(rf"\t{instruction}.*\n(?= *(\w+):)", code)]


class LogTest(recordings.RecordingTest, BinaryTest):
    target, processor = "x86_64", pmclog.AMD64

    def build(self, path, *flags, defines=()):
        file = self.folder / "root" / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        self.tool("clang", f"--target={self.target}-unknown-freebsd14", "-O2", "-g", "-fPIC", *defines,
                  "-fno-omit-frame-pointer", "-c", support.PROGRAMS / "freestanding.c", "-o", "code.o")
        self.tool("ld.lld", "code.o", *flags, *([] if "-r" in flags else ["-e", "drain"]), "-o", file)
        return Built(self, file)

    def split_as_freebsd(self, built):
        debug = self.folder / "root/usr/lib/debug" / f"{built.path.relative_to(self.folder / 'root')}.debug"
        debug.parent.mkdir(parents=True, exist_ok=True)
        self.tool("llvm-objcopy", "--only-keep-debug", built.path, debug)
        self.tool("llvm-objcopy", "--strip-debug", f"--add-gnu-debuglink={debug}", built.path)
        return debug

    def log(self, version=10):
        return PmcLog(version, self.processor)

    def save(self, log):
        (self.folder / "perf.data").write_bytes(log if isinstance(log, bytes) else log.data())

    def started(self):
        """A log in which the server has started."""
        self.program, log = self.build(PROGRAM), self.log()
        log.exec(PROGRAM)
        return log


needs_tools = support.needs("clang", "ld.lld", "llvm-objdump", "llvm-objcopy", "readelf")


@needs_tools
class Files(LogTest):
    kernel_base, module_flags = 0xffffffff80200000, ("-r",)

    def test_a_static_program_in_both_forms_of_exec(self):
        for version, flags, base in (9, (), 0), (10, (), 0), (9, ("-pie",), BASE), (10, ("-pie",), BASE):
            program, log = self.build(PROGRAM, *flags), self.log(version)
            log.exec(PROGRAM, entry=base + program.entry, base=base)
            log.sample(base + program.late)
            self.save(log)
            self.assertEqual(self.outcome(*ROOT), RECEIVED)
            self.assertEqual(self.complaint(*ROOT, status=0), "")

    def test_a_dynamic_program_its_interpreter_and_a_library(self):
        program = self.build(PROGRAM, "-pie", "--dynamic-linker", RTLD)
        rtld, library = self.build(RTLD, "-shared"), self.build(LIBRARY, "-shared")
        self.split_as_freebsd(library)
        for version, base in (10, BASE), (9, 0x1021000 if self.target == "x86_64" else 0x100000):
            log = self.log(version)
            log.exec(PROGRAM, entry=RTLD_BASE + rtld.entry, interpreter_base=RTLD_BASE, base=base)
            log.map_in(LIBRARY, 0x822000000 + (library.code & -4096))
            for address in base + program.late, RTLD_BASE + rtld.late, 0x822000000 + library.late:
                log.sample(address)
            self.save(log)
            self.assertEqual(self.outcome(*ROOT), RECEIVED)
            self.assertEqual(self.counts("dso", *ROOT), {"server": 1, "ld-elf.so.1": 1, "libsock.so.1": 1})

    def test_the_random_base_that_freebsd_13_leaves_out_needs_return_addresses(self):
        program, log = self.build(PROGRAM, "-pie", "--dynamic-linker", RTLD), self.log(9)
        log.exec(PROGRAM, entry=RTLD_BASE)
        log.sample(BASE + program.late)
        self.save(log)
        self.assertEqual(self.counts("dso", *ROOT), {"[unknown]": 1})
        self.assertIn("pmcstat -t PID", self.complaint(*ROOT, status=0))
        log.sample(BASE + program.late, 0x7fffffffe123)
        log.fork(100, 101)
        for call in program.after("drain"):
            log.sample(BASE + program.late, BASE + call, pid=101)
        self.save(log)
        self.assertEqual(self.outcome(*ROOT), RECEIVED)
        self.assertEqual(self.complaint(*ROOT, status=0), "")
        self.build(PROGRAM, "-pie", "--dynamic-linker", RTLD, defines=["-DREBUILT"])
        self.assertEqual(list(self.counts("dso", *ROOT)), ["[unknown]"])

    def test_a_process_that_was_attached_to_with_pages_of_either_size(self):
        program = self.build(PROGRAM, "-pie", "-z", "max-page-size=65536", "-Ttext=0x13400")
        for shift in 0, 14:
            log = self.log()
            log.attach(PROGRAM)
            log.map_in(PROGRAM, BASE + (program.code & -(1 << (shift or 12))), page_shift=shift)
            log.sample(BASE + program.late)
            self.save(log)
            self.assertEqual(self.outcome(*ROOT), RECEIVED)
            self.assertEqual(self.counts("comm", *ROOT), {"server": 1})

    def test_the_kernel_and_its_modules(self):
        kernel = self.build("/boot/kernel/kernel", f"--image-base={self.kernel_base:#x}")
        module = self.build("/boot/kernel/sock.ko", *self.module_flags)
        self.build("/boot/modules/port.ko", *self.module_flags)
        debug = self.split_as_freebsd(kernel)
        self.split_as_freebsd(module)
        first, second = self.kernel_base + 0x2000000, self.kernel_base + 0x2100000
        for version, folder, ports in (9, "", ""), (10, "/boot/kernel/", "/boot/modules/"):
            log = self.log(version)
            log.map_in(folder + "kernel", self.kernel_base, KERNEL)
            log.map_in(folder + "sock.ko", first, KERNEL)
            log.sample(kernel.late)
            log.sample(first + module.late)
            self.save(log)
            for named in kernel.path, kernel.path.parent, debug:
                self.assertEqual(self.outcome("-k", named), RECEIVED)
            self.assertEqual(self.counts("dso"), {"kernel": 1, "sock.ko": 1})
            self.assertEqual({each["reason"] for each in self.json("report")["problems"]}, {"no-binary"})
            log.map_in(ports + "port.ko", second, KERNEL)
            log.sample(second + module.late)
            self.save(log)
            self.assertEqual(self.outcome(*ROOT), RECEIVED)
            self.assertEqual(self.counts("dso", *ROOT), {"kernel": 1, "sock.ko": 1, "port.ko": 1})

    def test_callers_give_the_owner(self):
        log = self.started()
        signature = 0x2b << 48 if self.target == "aarch64" else 0
        log.sample(self.program.taken, self.program.after("receive")[0] | signature)
        self.save(log)
        self.assertEqual(self.outcome(*ROOT), OWNED)
        self.assertEqual(self.outcome(*ROOT, "--no-owners"), ("struct latch", "word"))

    def test_the_kernels_callers_give_the_owner(self):
        kernel = self.build("/boot/kernel/kernel", f"--image-base={self.kernel_base:#x}")
        for less in {0, 4 if self.target == "aarch64" else 0}:
            log = self.log()
            log.map_in("kernel", self.kernel_base, KERNEL)
            log.sample(kernel.taken, kernel.after("receive")[0] - less, 0x201000)
            self.save(log)
            self.assertEqual(self.outcome(*ROOT), OWNED)

    def test_a_rebuilt_program_is_known_by_the_return_addresses(self):
        log = self.started()
        for call in self.program.after("drain"):
            log.sample(self.program.late, call)
        self.save(log)
        self.assertEqual(self.outcome(*ROOT), RECEIVED)
        self.build(PROGRAM, defines=["-DREBUILT"])
        for options in (), ("--no-owners",):
            self.assert_problem("changed-binary", "return addresses", *ROOT, *options)

    def test_a_file_that_cannot_lie_there_or_is_for_another_processor(self):
        log = self.started()
        log.sample(self.program.late)
        self.save(log)
        self.build(PROGRAM, f"-Ttext={self.program.late + 64:#x}")
        self.assert_problem("changed-binary", "samples where it has no code", *ROOT)
        self.build(PROGRAM, "-pie")
        self.assert_problem("changed-binary", "cannot have been loaded", *ROOT)
        self.target = "aarch64" if self.target == "x86_64" else "x86_64"
        self.build(PROGRAM)
        self.assert_problem("changed-binary", "another processor", *ROOT)


class FilesOnArm64(Files):
    target, processor = "aarch64", pmclog.ARM64
    kernel_base, module_flags = 0xffff000000000000, ("-shared",)


@needs_tools
class Records(LogTest):
    def test_this_systems_own_file_is_not_taken(self):
        log = self.log()
        log.exec("/bin/sh", base=BASE)
        log.sample(BASE + 0x8000)
        self.save(log)
        self.assert_problem("changed-binary", "--symfs")

    def test_pmcannotates_command_line(self):
        log = self.started()
        log.sample(self.program.late)
        self.save(log)
        self.assert_problem("no-binary", f"{PROGRAM} was not found.*--binary")
        self.assertIn("received", self.dtprof("annotate", "-i", "perf.data", "--binary", self.program.path).stdout)
        self.program.path.rename(self.folder / "renamed")
        self.assertEqual(self.outcome("--binary", "renamed", *ROOT), RECEIVED)
        log.exec("/bin/other", pid=7)
        self.save(log)
        self.assertIn("names no file called renamed", self.complaint("--binary", "renamed", status=0))

    def test_events_are_merged_across_processors(self):
        log = self.started()
        log.allocate(2, 0x2a)
        log.allocate(3, 0x51, 1000)
        log.allocate_software(4, "clock.hard", 16)
        log.allocate_software(5, "lock.failed")
        for pmc in range(1, 6):
            log.sample(self.program.late, pmc=pmc, cpu=pmc % 2)
        self.save(log)
        self.assertEqual(self.events(), [("event-0x2a", 2, 2 * RATE), ("event-0x51", 1, 1000),
                                         ("clock.hard", 1, 16), ("lock.failed", 1, 1)])
        self.assertEqual(self.counts("cpu"), {"0": 2, "1": 3})

    def test_a_page_fault_is_exact_and_the_parts_of_ibs_are_skipped(self):
        log = self.started()
        log.allocate_software(2, "page_fault.all", 1)
        log.sample(self.program.late - 3, pmc=2)
        log.sample(0x0101_0203, 0x1111, 0x2222, self.program.late, flags=3)
        self.save(log)
        self.assertEqual(self.outcome(*ROOT), RECEIVED)

    def test_processes_and_threads_in_whatever_order_the_buffers_were_written(self):
        log = self.started()
        late = self.program.late
        self.build("/bin/other")
        log.name_thread("worker", 2)
        log.sample(late, tid=1)
        log.sample(late, tid=2)
        log.fork(100, 101)
        log.sample(late, pid=101, tid=3)
        log.exec("/bin/other")
        log.sample(late, tid=2)
        log.name_process("renamed", 101)
        log.exit(101)
        log.sample(late, pid=101, tid=3)
        log.map_out(0, 1 << 30)
        log.sample(late, tid=2)
        for records in log.records[1:], log.records[:0:-1]:
            log.records[1:] = records
            self.save(log)
            self.assertEqual(self.counts("comm,dso", *ROOT), {
                ("server", "server"): 2, ("worker", "server"): 1, ("renamed", "server"): 1,
                ("other", "other"): 1, ("other", "[unknown]"): 1})

    def test_pipes_merging_and_times(self):
        log = self.started()
        log.sample(self.program.late)
        log.stamp += 2 * pmclog.STAMPS_A_SECOND
        log.sample(self.program.late)
        self.save(log)
        self.assertEqual(self.outcome("-i", "-", *ROOT, input=log.data(), text=False), RECEIVED)
        self.assertEqual(self.events("-i", "perf.data", "-i", "perf.data"), [("event-0x2a", 4, 4 * RATE)])
        self.assertEqual(self.events("--time", "2.5,4"), [("event-0x2a", 1, RATE)])
        self.assertIn("dtprof record", self.dtprof("sharing", status=1).stderr)
        log.records[0] = PmcLog(10, pmclog.ARM64).records[0]
        self.save(log)
        self.assertIn("no samples with times", self.complaint("--time", "2.5,4"))

    def test_merged_logs_of_one_age_each_keep_their_verdict_on_a_file(self):
        log = self.started()
        log.sample(self.program.late)
        (self.folder / "right").write_bytes(log.data())
        log.sample(self.program.code - 1)
        (self.folder / "wrong").write_bytes(log.data())
        shutil.copystat(self.folder / "right", self.folder / "wrong")
        for first, second in ("right", "wrong"), ("wrong", "right"):
            problems = self.json("report", "-i", first, "-i", second, *ROOT)["problems"]
            self.assertEqual([(each["reason"], each["samples"]) for each in problems], [("changed-binary", [2])])

    def test_other_versions_and_machines_are_refused(self):
        for data, said in ((PmcLog(11).data(), "version 11.3 (0x0b030000)"),
                           (struct.pack("<HBB8xII", 20, 3, 0xee, 0x03010000, 1), "version 3.1"),
                           (PmcLog(10, 0x503).data(), "processor 0x503"),
                           (PmcLog().data()[:50], "cut or damaged in its first record")):
            self.save(data)
            self.assertIn(said, self.complaint())

    def test_a_cut_or_damaged_log_keeps_its_whole_samples(self):
        log = self.started()
        log.add(99, b"a later kind of record")
        for _ in range(3):
            log.sample(self.program.late)
        data = log.data()
        for spoilt, samples, said in ((data[:-16], 3, "cut short"), (data[:-20], 2, "cut short"),
                                      (data[:-56] + bytes(56), 2, f"damaged near byte {len(data) - 56}"),
                                      (data + data, 3, "damaged near byte"),
                                      (data + struct.pack("<HBB12x", 16, 16, 0xee), 3, "1 damaged record;")):
            self.save(spoilt)
            self.assertEqual(self.events(), [("event-0x2a", samples, samples * RATE)])
            self.assertIn(said, self.complaint(*ROOT, status=0))


if __name__ == "__main__":
    support.main()
