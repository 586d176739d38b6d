"""A kernel with no debug package: its boot image, its modules and a symbol list."""
import bz2
import gzip
import lzma
import struct
import subprocess

import support
from binaries import BinaryTest, needs_x86
from perfdata import KERNEL, Image, PerfData

CHECKSUM = ("struct packet", "checksum")
FILES = ("-k", "vmlinuz", "--kallsyms", "kallsyms")


def piped(*command):
    return lambda raw: subprocess.run(command, input=raw, stdout=subprocess.PIPE, check=True).stdout


def bzimage(elf, compress=gzip.compress):
    payload = compress(elf) + (b"" if compress is gzip.compress else struct.pack("<I", len(elf)))
    setup = bytearray(1024)
    setup[0x1f1], setup[0x202:0x206], setup[0x248:0x250] = 1, b"HdrS", struct.pack("<II", 16, len(payload))
    return bytes(setup) + bytes(16) + payload + b"the decompressor"


class KernelTest(BinaryTest):
    COMPILER, OBJCOPY, FLAGS = "gcc", "objcopy", ["-fno-pie", "-mcmodel=kernel", "-fcf-protection=none"]

    def setUp(self):
        super().setUp()
        self.vmlinux = self.link("linked")
        self.write("kallsyms", self.symbols(self.vmlinux))
        self.record_kernel()

    def link(self, name, *flags):
        """As the kernel's build does: once for the BTF, and again with it."""
        def once():
            return self.compile("stock_kernel.c", *self.FLAGS, *flags, "-nostdlib", "-static", "-T",
                                support.PROGRAMS / "stock_kernel.lds", "-Wl,--build-id,--no-warn-rwx-segments",
                                compiler=self.COMPILER, output=name)
        self.write("kernel.btf", b"")
        self.tool(self.OBJCOPY, "-R", ".BTF", once())
        self.tool("pahole", "--btf_encode_detached=kernel.btf", name)
        return once()

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def stripped(self, path, *flags):
        self.tool(self.OBJCOPY, *(flags or ["--strip-all"]), path, "stripped")
        return (self.folder / "stripped").read_bytes()

    def symbols(self, vmlinux, slide=0x2a000000):
        """As another boot than the recorded one lists them."""
        lines = [line.split(" ", 1) for line in self.tool("nm", "-n", vmlinux).splitlines()]
        return "".join(f"{int(address, 16) + slide:016x} {rest}\n" for address, rest in lines)

    def new_recording(self):
        data = PerfData(release="9.9")
        kernel = data.map_kernel(self.vmlinux)
        data.build_ids.append(("[kernel.kallsyms]", KERNEL, kernel.build_id()))
        return data, kernel

    def record_kernel(self):
        data, kernel = self.new_recording()
        data.sample(kernel.at("packet_checksum"))
        data.write(self.folder / "perf.data")


@needs_x86
@support.needs("pahole")
class BzImage(KernelTest):
    def setUp(self):
        super().setUp()
        self.elf = self.stripped(self.vmlinux)
        self.write("vmlinuz", bzimage(self.elf))

    @support.needs("lz4", "zstd")
    def test_every_payload(self):
        for compress in (gzip.compress, bz2.compress, lzma.compress, lambda raw: lzma.compress(raw, lzma.FORMAT_ALONE),
                         piped("lz4", "-l"), piped("zstd", "-19")):
            self.write("vmlinuz", bzimage(self.elf, compress))
            self.assertEqual(self.outcome(*FILES, "--no-cache"), CHECKSUM)

    def test_symfs_passes_over_another_build_and_finds_the_system_map(self):
        self.write("root/boot/vmlinuz-9.9", bzimage(self.stripped(self.link("other", "-DSWAPPED"))))
        self.assert_problem("changed-binary", "vmlinuz-9.9 is not the file that was recorded.*-k", "--symfs", "root")
        self.write("root/lib/modules/9.9/vmlinuz", bzimage(self.elf))
        self.write("root/boot/System.map-9.9", "ffffffffffffffff B The real System.map is in the debug package\n")
        self.assert_problem("no-symbol", "only a placeholder.*--kallsyms", "--symfs", "root")
        self.write("root/boot/System.map-9.9", self.symbols(self.vmlinux, slide=0))
        self.assertEqual(self.outcome("--symfs", "root"), CHECKSUM)

    def test_the_list_that_perf_kept(self):
        self.write(f".debug/{self.build_id_path(self.vmlinux)}/kallsyms", self.symbols(self.vmlinux))
        self.assertEqual(self.outcome("-k", "vmlinuz"), CHECKSUM)

    def test_static_keys_are_found_by_their_symbols(self):
        self.assertEqual(self.touched("vmlinuz", "socket_state", "--kallsyms", "kallsyms"), [("struct socket", "state")])
        self.write("kallsyms", self.symbols(self.vmlinux).replace("___jump_table", "___other"))
        self.assertEqual(self.touched("vmlinuz", "socket_state", "--kallsyms", "kallsyms"), [])

    def test_diff_takes_a_list_for_each_side(self):
        self.write("old", self.symbols(self.vmlinux))
        self.write("kallsyms", "")
        self.assertIn("struct packet", self.dtprof("diff", "perf.data", "perf.data", *FILES, "--old-kallsyms", "old").stdout)

    def test_a_list_as_users_save_it(self):
        lines = self.symbols(self.vmlinux).splitlines() + ["ffffffffc0000000 t packet_checksum\t[disk]"]
        self.write("kallsyms", "\ufeff" + "\r\n\r\n".join(reversed(lines)))
        self.assertEqual(self.outcome(*FILES), CHECKSUM)

    def test_a_bad_list_is_refused_even_after_a_good_one(self):
        good = self.symbols(self.vmlinux)
        self.assertEqual(self.outcome(*FILES), CHECKSUM)
        for contents, cause in ((self.symbols(self.link("other", "-DSWAPPED")), "another build, where packet_checksum"),
                                ("".join("0" * 16 + line[16:] for line in good.splitlines(True)), "all zero"),
                                (good.replace("packet_checksum", "renamed"), "lacks packet_checksum"),
                                (good[:good.index("_stext") + 7], "not whole"),
                                ("Address Type Name\n" + good, "line 1 is not"), ("", "no symbol")):
            self.write("kallsyms", contents)
            self.assert_problem("no-symbol", f"kallsyms cannot be used: .*{cause}.*--kallsyms", *FILES)

    def test_a_damaged_image(self):
        whole = bzimage(self.elf, lzma.compress)
        for contents in (whole[:1100], whole[:1100] + bytes(64) + whole[1164:], bzimage(b"text" * 99), bzimage(self.elf[:999])):
            self.write("vmlinuz", contents)
            self.assert_problem("no-binary", "vmlinuz cannot be used: .*(damaged|not a whole ELF).*-k", *FILES)

    def test_only_a_cold_run_unpacks(self):
        def loads_libarchive():
            return "libarchive" in self.dtprof("report", *FILES, env={"LD_DEBUG": "files"}).stderr
        self.assertEqual([loads_libarchive(), loads_libarchive()], [True, False])
        self.assertIn("packet_checksum", self.dtprof("annotate", *FILES, "packet_checksum").stdout)

    def test_dwarf_wins_and_its_lack_is_told(self):
        self.assertIn("from BTF", self.dtprof("report", *FILES).stdout)
        self.write(f"debug/{self.build_id_path(self.vmlinux)}.debug", self.vmlinux.read_bytes())
        self.assertEqual(self.outcome("-k", "vmlinuz", "--debug-dir", "debug"), CHECKSUM)
        self.assertNotIn("from BTF", self.dtprof("report", *FILES, "--debug-dir", "debug").stdout)

    @support.needs("zstd")
    def test_a_compressed_module_has_its_kernels_types(self):
        self.compile("stock_kernel.c", "-c", "-DMODULE", *self.FLAGS, output="disk.o")
        self.tool("ld", "-r", "--build-id", "disk.o", "-o", "disk.ko")
        self.tool("pahole", "--btf_base=kernel.btf", "--btf_encode_detached=disk.btf", "disk.ko")
        module = self.stripped("disk.ko", "--strip-debug", "--add-section", ".BTF=disk.btf")
        for suffix, compress in (("gz", gzip.compress), ("xz", lzma.compress), ("zst", piped("zstd"))):
            path = f"/lib/modules/9.9/disk.ko.{suffix}"
            data, _ = self.new_recording()
            data.map_range(path, 0xffffffffc1230000, 0x1000, mode=KERNEL, build_id=Image(self.folder / "disk.ko").build_id())
            data.sample(0xffffffffc1230000)
            data.write(self.folder / "perf.data")
            self.write(suffix + path, compress(module))
            self.assert_problem("no-debuginfo", "needs that of its kernel.*-k", "--symfs", suffix)
            self.write(suffix + "/boot/vmlinuz-9.9", bzimage(self.elf))
            for _ in ("cold", "warm"):
                self.assertEqual(self.outcome("--symfs", suffix), ("struct packet", "length"))


@support.needs("pahole", "aarch64-linux-gnu-gcc")
class Arm64(KernelTest):
    COMPILER, OBJCOPY, FLAGS = "aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objcopy", ["-fno-pie", "-mbranch-protection=none"]

    def test_plain_compressed_and_zboot(self):
        image = self.stripped(self.vmlinux, "-O", "binary")
        packed = gzip.compress(image)
        for contents in (image, packed, b"MZ\0\0zimg" + struct.pack("<II", 64, len(packed)) + bytes(48) + packed):
            self.write("vmlinuz", contents)
            self.assertEqual(self.outcome(*FILES, "--no-cache"), CHECKSUM)
        self.assert_problem("no-binary", "no symbols.*--kallsyms", "-k", "vmlinuz")
        self.write("kallsyms", self.symbols(self.link("other", "-DSWAPPED")))
        self.assertRegex(self.outcome(*FILES)[1], "another build")


if __name__ == "__main__":
    support.main()
