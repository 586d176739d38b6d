"""The running kernel and its modules, from stand-ins for /proc and /sys that --symfs leads to."""
import os
import platform
import shutil
import struct
import unittest

from perfdata import KERNEL, Image, PerfData
from support import DTPROF, CommandTest, main, needs

LINKED_AT, MODULE_AT = 0xffffffff81000000, 0xffffffffc0100000
SCRIPT = """SECTIONS {
    . = %#x;
    .text : { _text = .; _stext = .; *(.text*) _etext = .; }
    .rodata : { __start_rodata = .; *(.rodata*) QUAD(1) __start_ro_after_init = .; *(.data..ro_after_init)
                __start___jump_table = .; __stop___jump_table = .; }
    .data : { _sdata = .; *(.data*) *(.bss*) _edata = .; }
    .note.gnu.build-id : { *(.note.gnu.build-id) }
}"""
# A perf that writes a prepared recording, and runs its command.
STAND_IN = """#!/bin/sh
while [ "$1" != -o ]; do shift; done
[ "$2" = - ] || cp prepared "$2"
shift 3
exec "$@"
"""
KERNEL_ID, MODULE_ID = b"\x11" * 20, b"\x22" * 20


@unittest.skipUnless(platform.machine() == "x86_64", "needs x86-64")
@needs("gcc", "pahole")
class RunningKernel(CommandTest):
    def link(self, output, build_id, *flags):
        return self.compile("running_kernel.c", "-fno-pie", "-no-pie", "-mcmodel=kernel", "-nostdlib",
                            "-fcf-protection=none", f"-Wl,--entry=0,--build-id=0x{build_id.hex()}",
                            "-Wl,--no-warn-rwx-segments", *flags, output=output)

    def write(self, path, contents):
        path = self.folder / "root" / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)

    def section(self, path, name):
        self.tool("objcopy", f"--dump-section={name}=section", path, "discarded")
        return (self.folder / "section").read_bytes()

    def boot(self, slide=0, is_traced=False):
        """Lays out what a kernel shows once KASLR has moved it, and records samples in it."""
        (self.folder / "script").write_text(SCRIPT % (LINKED_AT + slide))
        kernel = self.link("linked", KERNEL_ID, "-Wl,-T,script")
        module = self.link("module", MODULE_ID, "-DMODULE", f"-Wl,-Ttext={MODULE_AT + slide:#x},-R,linked")
        self.tool("pahole", "--btf_encode_detached=kernel.btf", kernel)
        self.tool("pahole", "--btf_base=kernel.btf", "--btf_encode_detached=module.btf", module)
        self.write("sys/kernel/btf/vmlinux", (self.folder / "kernel.btf").read_bytes())
        self.write("sys/kernel/btf/pacer", (self.folder / "module.btf").read_bytes())
        self.write("sys/kernel/notes", self.section(kernel, ".note.gnu.build-id"))
        self.write("sys/module/pacer/notes/.note.gnu.build-id", self.section(module, ".note.gnu.build-id"))
        self.write("sys/module/pacer/sections/.text", b"%#x\n" % (MODULE_AT + slide))
        own = [line + "\t[pacer]\n" for line in self.tool("nm", module).splitlines() if " T " in line]
        self.write("proc/kallsyms", (self.tool("nm", "-n", kernel) + "".join(own)).encode())

        self.tool("objcopy", "-O", "binary", kernel, "memory")
        memory = bytearray((self.folder / "memory").read_bytes())
        kernel, module = Image(kernel), Image(module)
        if is_traced:
            at = kernel.at("socket_bytes") - kernel.at("_text")
            memory[at:at + 5] = struct.pack("<Bi", 0xe8, 0x10000000)
        self.write_core({kernel.at("_text"): memory,
                         MODULE_AT + slide: self.section(module.path, ".text").ljust(8192, b"\0")})

        self.data = PerfData(machine="x86_64")
        self.data.map_range("[kernel.kallsyms]_text", kernel.at("_text"), 4096, kernel.at("_text"), mode=KERNEL,
                            build_id=KERNEL_ID)
        self.data.map_range("[pacer]", MODULE_AT + slide, 4096, mode=KERNEL, build_id=MODULE_ID)
        return kernel, module

    def write_core(self, segments):
        core = struct.pack("<4s3B9xHHI3QI6H", b"\x7fELF", 2, 1, 1, 4, 62, 1, 0, 64, 0, 0, 64, 56, len(segments), 0, 0, 0)
        offset = len(core) + 56 * len(segments)
        for address, contents in segments.items():
            core += struct.pack("<II6Q", 1, 7, offset, address, 0, len(contents), len(contents), 4096)
            offset += len(contents)
        self.write("proc/kcore", core + b"".join(segments.values()))

    def report(self, *addresses):
        for address in addresses:
            self.data.sample(address)
        self.data.write(self.folder / "perf.data")
        return self.dtprof("report", "--symfs", "root", "--sort", "sym,typeoff").stdout

    def record(self, *addresses):
        """Runs `record`, which has no --symfs, with a stand-in for perf. Gives the files that are kept."""
        with open(DTPROF, "rb") as program:
            if b"san_init" in program.read():
                self.skipTest("a sanitizer must be the first library")
        for address in addresses:
            self.data.sample(address)
        self.data.write(self.folder / "prepared")
        (self.folder / "perf").write_text(STAND_IN)
        (self.folder / "perf").chmod(0o755)
        library = self.compile("other_kernel.c", "-D_GNU_SOURCE", "-shared", "-fPIC", output="other_kernel.so")
        self.dtprof("record", "-a", "true", env={
            "PATH": f"{self.folder}:{os.environ['PATH']}", "LD_PRELOAD": str(library),
            "KERNEL_ROOT": str(self.folder / "root")})
        return sorted(self.folder.glob(".debug/.kernels/*/*"))

    def test_what_record_keeps_outlasts_the_kernel(self):
        kernel, module = self.boot(0x2000000)
        self.record(kernel.at("socket_state"), module.at("pacer_gain"))
        shutil.rmtree(self.folder / "root")
        report = self.dtprof("report", "--sort", "sym,typeoff").stdout
        self.assertRegex(report, r"socket_state +struct socket.*state")
        self.assertRegex(report, r"pacer_gain +struct pacer.*gain")

    def test_what_is_kept_is_private_has_no_variables_and_is_written_once(self):
        kernel, _ = self.boot()
        self.assertEqual((self.folder / "root/proc/kcore").read_bytes().count(b"a secret"), 2)
        kept = self.record(kernel.at("socket_state"))
        self.assertEqual([(path.parent.name, path.name) for path in kept],
                         [(KERNEL_ID.hex(), "code"), (KERNEL_ID.hex(), "kallsyms")])
        for path in kept:
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)
            self.assertNotIn(b"a secret", path.read_bytes())
        times = [path.stat().st_mtime_ns for path in kept]
        self.assertEqual([path.stat().st_mtime_ns for path in self.record()], times)

    def test_with_no_code_the_functions_keep_their_names(self):
        kernel, _ = self.boot(0x2000000)
        (self.folder / "root/proc/kcore").unlink()
        self.record(kernel.at("socket_state"))
        self.assertRegex(self.dtprof("report", "--sort", "sym,type").stdout, r"socket_state +\(no-binary\)")

    def test_a_named_symbol_list_alone_gives_the_names(self):
        kernel, _ = self.boot(0x2000000)
        self.data.sample(kernel.at("socket_state"))
        self.data.write(self.folder / "perf.data")
        report = self.dtprof("report", "--kallsyms", "root/proc/kallsyms", "--sort", "sym,type").stdout
        self.assertRegex(report, r"socket_state +\(no-binary\)")

    def test_a_named_symbol_list_that_is_of_no_use_is_not_passed_over(self):
        kernel, _ = self.boot()
        self.data.sample(kernel.at("socket_state"))
        self.data.write(self.folder / "perf.data")
        self.write("hidden", b"0 T _text\n0 T socket_state\n")
        self.assertIn("root/hidden cannot be used: its addresses are all zero",
                      self.dtprof("report", "--kallsyms", "root/hidden", "--sort", "sym").stderr)

    def test_members_come_from_memory_and_btf(self):
        kernel, _ = self.boot(0x1e000000)
        self.assertRegex(self.report(kernel.at("socket_bytes") + 5), r"socket_bytes +struct socket.*bytes")

    def test_a_module_has_its_own_types_and_the_kernels_signatures(self):
        _, module = self.boot(0x2000000)
        report = self.report(module.at("pacer_gain"), module.at("found_bytes") + 9)
        self.assertRegex(report, r"pacer_gain +struct pacer.*gain")
        self.assertRegex(report, r"found_bytes +struct socket.*bytes")

    def test_the_cache_of_one_boot_does_not_mislead_the_next(self):
        kernel, _ = self.boot(0x2000000)
        self.report(kernel.at("socket_bytes") + 5)
        kernel, _ = self.boot(0x4000000)
        report = self.report(kernel.at("socket_bytes") + 5, kernel.at("socket_state"))
        self.assertRegex(report, r"socket_bytes +struct socket.*bytes")
        self.assertRegex(report, r"socket_state +struct socket.*state")

    def test_a_recording_of_an_earlier_boot(self):
        kernel, _ = self.boot(0x2000000)
        earlier = self.data
        self.boot(0x4000000)
        self.data = earlier
        self.assertRegex(self.report(kernel.at("socket_state")), r"socket_state +struct socket.*state")

    def test_a_traced_function_keeps_its_arguments(self):
        kernel, _ = self.boot(is_traced=True)
        self.assertRegex(self.report(kernel.at("socket_bytes") + 5), r"socket_bytes +struct socket.*bytes")

    def test_a_call_that_starts_a_cold_part_is_not_taken_for_tracing(self):
        kernel, _ = self.boot(is_traced=True)
        symbols = (self.folder / "root/proc/kallsyms").read_bytes()
        self.write("proc/kallsyms", symbols.replace(b"socket_bytes", b"socket_bytes.cold"))
        code, _ = self.record(kernel.at("socket_state"))
        self.assertIn(struct.pack("<Bi", 0xe8, 0x10000000), code.read_bytes())

    def test_a_kernel_that_hid_its_addresses_is_not_taken_for_a_jit_compiler(self):
        for is_mapped in False, True:
            with self.subTest(is_mapped=is_mapped):
                self.data = PerfData(machine="x86_64")
                if is_mapped:
                    self.data.map_range("[kernel.kallsyms]_text", 0, 0, 0, mode=KERNEL)
                self.data.sample(LINKED_AT)
                self.data.write(self.folder / "perf.data")
                report = " ".join(self.dtprof("report").stdout.split())
                self.assertRegex(report, "hid its addresses;.* as root, or after `sysctl kernel.kptr_restrict=0`")

    def test_another_build_is_not_used(self):
        kernel, module = self.boot()
        for notes in "sys/kernel/notes", "sys/module/pacer/notes/.note.gnu.build-id":
            self.write(notes, (self.folder / "root" / notes).read_bytes()[:-1] + b"\x33")
        report = self.report(kernel.at("socket_state"), module.at("pacer_gain"))
        self.assertIn("no-binary", report)
        self.assertNotIn("struct", report)

    def test_the_message_names_what_is_missing_or_damaged(self):
        for path, contents, message in (("proc/kcore", None, "there is no root/proc/kcore"),
                                        ("proc/kcore", b"", "root/proc/kcore is no core file"),
                                        ("proc/kallsyms", b"0 T _stext\n0 T _etext\n", "addresses are all zero"),
                                        ("proc/kallsyms", b"ffffffff81000000 T _stext\n", "lacks _stext or _etext"),
                                        ("proc/kallsyms", b"10 T _stext\n20 T _etext\n", "kcore lacks .text"),
                                        ("proc/kallsyms", b"20 T _stext\n10 T _etext\n", "an impossible size")):
            with self.subTest(message):
                kernel, _ = self.boot()
                (self.folder / "root" / path).unlink()
                if contents is not None:
                    self.write(path, contents)
                report = " ".join(self.report(kernel.at("socket_state")).split())
                self.assertIn(message, report)
                self.assertIn("with -k", report)


main()
