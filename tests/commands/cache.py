"""The cache is used, is never stale, does no harm and stays within its limit."""
import os
import pathlib
import resource
import stat
import subprocess
import unittest

import support
from binaries import DEBIT, BinaryTest, many_functions

NOBODY = 65534


class CacheTest(BinaryTest):
    def setUp(self):
        super().setUp()
        self.program = self.ledger()
        self.record(self.program, ["read_debit"], identify="mmap")


class Freshness(CacheTest):
    def test_only_new_functions_are_analysed(self):
        self.assertEqual(self.work("report"), (0, 1))
        self.assertEqual(self.work("report"), (1, 0))
        self.record(self.program, ["read_debit", "post", "main"])
        self.assertEqual(self.work("report"), (1, 2))
        self.assertEqual(self.work("report"), (3, 0))
        self.assertEqual(self.work("report", "--no-cache"), (0, 3))

    def test_no_cache_writes_nothing(self):
        self.dtprof("report", "--no-cache")
        self.assertFalse((self.folder / "cache").exists())

    def test_a_warm_run_reads_no_dwarf(self):
        command = ("report", "-s", "type,typeoff,srcline")
        cold, before = self.dtprof(*command).stdout, self.program.stat()
        with open(self.program, "r+b") as program:
            for line in self.tool("objdump", "-h", self.program).splitlines():
                if ".debug_" in line:
                    program.seek(int(line.split()[5], 16))
                    program.write(bytes(int(line.split()[2], 16)))
        os.utime(self.program, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.dtprof(*command).stdout, cold)
        self.assertNotEqual(self.dtprof(*command, "--no-cache").stdout, cold)

    def test_a_rebuilt_binary_of_the_same_size_and_time(self):
        for build_id in ("sha1", "none"):
            offsets = []
            for order in ("-UREORDERED", "-DREORDERED"):
                program = self.ledger(order, f"-Wl,--build-id={build_id}")
                os.truncate(program, 1 << 16)
                os.utime(program, (1, 1))
                offsets.append(self.rows(program, "read_debit+0")[0]["offset"])
            self.assertEqual(offsets, [8, 0])

    def test_a_debug_file_that_is_installed_changed_and_removed(self):
        self.split(self.program, "away")
        os.utime(self.program, (1, 1))
        self.assertEqual(self.outcome()[0], "no-symbol")
        debug_file = (self.folder / "away").rename(self.folder / "program.debug")
        self.assertEqual(self.outcome(), DEBIT)
        before = debug_file.stat()
        debug_file.write_bytes(debug_file.read_bytes().replace(b"debit\0", b"owing\0"))
        os.utime(debug_file, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.outcome(), ("struct ledger", "owing"))
        debug_file.unlink()
        self.assertEqual(self.outcome()[0], "no-symbol")

    def test_another_version_of_dtprof_does_not_read_the_entry(self):
        self.dtprof("report")
        fingerprint = self.entries()[0].read_bytes()[16:24]
        other = self.folder / "other-dtprof"
        other.write_bytes(pathlib.Path(support.DTPROF).read_bytes().replace(fingerprint, fingerprint[::-1]))
        other.chmod(0o700)
        self.assertIn("0 functions found", self.tool(other, "report", "-v", env=self.env, stderr=subprocess.STDOUT))
        self.assertEqual(sorted(entry["state"] for entry in self.json("cache", "stats")["entries"]), ["sound", "stale"])
        self.assertEqual(self.json("cache", "prune")["removed_files"], 1)
        self.assertEqual(self.work("report"), (1, 0))


class Folder(CacheTest):
    def assert_one_warning(self, pattern, **options):
        self.record(self.ledger(output="second"), ["post"], name="second.data")
        command = ("report", "-s", "type,srcline", "-i", "perf.data", "-i", "second.data")
        done = self.dtprof(*command, **options)
        self.assertEqual(done.stdout, self.dtprof(*command, "--no-cache").stdout)
        self.assertRegex(done.stderr, rf"\Adtprof: warning: .*{pattern}.*\n\Z")

    def test_a_folder_that_cannot_be_made(self):
        self.assert_one_warning("Not a directory.*DTPROF_CACHE_DIR", env={"DTPROF_CACHE_DIR": "program/cache"})

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_folder(self):
        (self.folder / "cache").mkdir(mode=0o500)
        self.assert_one_warning("Permission denied")

    def test_no_room(self):
        self.assert_one_warning("cannot write", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
        self.assertEqual(os.listdir(self.folder / "cache"), [])

    def test_no_home(self):
        self.assert_one_warning("HOME is not set", env={"HOME": "", "XDG_CACHE_HOME": "", "DTPROF_CACHE_DIR": ""})

    def test_the_default_folder_is_private(self):
        for base, folder in (("", ".cache/dtprof"), (str(self.folder / "xdg"), "xdg/dtprof")):
            self.dtprof("report", env={"DTPROF_CACHE_DIR": "", "XDG_CACHE_HOME": base}, umask=0)
            entry, = (self.folder / folder).iterdir()
            self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in (entry.parent, entry)], [0o700, 0o600])

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_root_leaves_nothing_in_a_users_folder(self):
        (self.folder / "user").mkdir()
        os.chown(self.folder / "user", NOBODY, NOBODY)
        self.assert_one_warning("another user's", env={"DTPROF_CACHE_DIR": "user/.cache/dtprof"})
        self.assertEqual(os.listdir(self.folder / "user"), [])

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_another_users_entry_is_not_trusted(self):
        self.dtprof("report")
        os.chown(self.entries()[0], NOBODY, NOBODY)
        self.assertEqual(self.work("report"), (0, 1))

    def test_the_least_recently_used_entry_goes_first(self):
        names = ["a", "b", "c"]
        program = self.compile_text(many_functions(50))
        for name in names:
            os.link(program, self.folder / name)
        for name in names[:2]:
            self.dtprof("resolve", "--all", name)
        for entry in self.entries():
            os.utime(entry, (1, 1))
        self.dtprof("resolve", "--all", "a")
        self.dtprof("resolve", "--all", "c", env={"DTPROF_CACHE_LIMIT": str(self.entries()[0].stat().st_size * 5 // 2)})
        self.assertEqual(sorted(entry["binary"][-1] for entry in self.json("cache", "stats")["entries"]), ["a", "c"])


class Command(CacheTest):
    def test_stats(self):
        self.assertIn("0 bytes of 1.0 GB", self.dtprof("cache", "stats").stdout)
        self.dtprof("report")
        stats = self.json("cache", "stats", env={"DTPROF_CACHE_LIMIT": "1.5 mb"})
        self.assertEqual((stats["bytes"], stats["limit"], stats["functions"]), (self.entries()[0].stat().st_size, 3 << 19, 1))
        self.assertIn(str(self.program), self.dtprof("cache", "stats", "-v").stdout)

    def test_verify_finds_what_prune_removes(self):
        self.dtprof("report")
        self.dtprof("cache", "verify")
        entry, = self.entries()
        entry.write_bytes(entry.read_bytes()[:-2] + b"??")
        self.assertIn(entry.name, self.dtprof("cache", "verify", status=1).stdout)
        self.dtprof("cache", "prune")
        self.assertEqual(self.entries(), [])

    def test_only_dtprofs_own_files_are_removed(self):
        cache = self.folder / "cache"
        (cache / ("1" * 32 + ".dtprof")).mkdir(parents=True)
        (cache / ("2" * 32 + ".dtprof")).symlink_to(self.program)
        for name in ("notes", "3" * 32, "old.dtprof", "4" * 32 + ".dtprof.bak"):
            (cache / name).write_text("mine")
        others = sorted(cache.iterdir())
        for command in (["clear"], ["prune", "--limit", "0"]):
            self.dtprof("report")
            (cache / ("5" * 32 + ".dtprof.tmp-abc123")).write_text("left by a killed writer")
            self.assertEqual(self.json("cache", *command)["removed_files"], 2)
            self.assertEqual(sorted(cache.iterdir()), others)

    def test_misuse(self):
        for words in ([], ["empty"], ["clear", "all"], ["clear", "--limit=1M"], ["prune", "--limit=lots"]):
            self.dtprof("cache", *words, status=2)


support.main()
