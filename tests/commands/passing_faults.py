"""A fault of the machine, or a file that changes while it is read, is neither stored nor shown as a fact."""
import errno
import os
import shutil
import subprocess

import support
from binaries import DEBIT, BinaryTest
from screen import ScreenTest


def build_injector(test):
    with open(support.DTPROF, "rb") as program:
        if b"san_init" in program.read():
            test.skipTest("a sanitizer's allocator cannot be replaced")
    return str(test.compile("fault_injector.c", "-D_GNU_SOURCE", "-shared", "-fPIC", output="injector.so"))


class Injected(BinaryTest):
    def setUp(self):
        super().setUp()
        self.env["LD_PRELOAD"] = build_injector(self)

    def run_with(self, *arguments, **faults):
        return subprocess.run([support.DTPROF, *arguments], cwd=self.folder, env={**self.env, **faults},
                              capture_output=True, text=True, check=False)

    def test_each_failed_allocation_of_a_library_ends_the_run_or_does_no_harm(self):
        program = self.ledger("-gz=zlib")
        self.record(program, ["read_debit", "audit_open"])
        command = ("report", "-j1", "-s", "type,typeoff,srcline")
        expected, failures = self.dtprof(*command).stdout, 0
        for number in range(1, 150):
            shutil.rmtree(self.folder / "cache")
            done = self.run_with(*command, FAIL_ALLOCATION=str(number))
            # Not every failure has our message: libdw 0.188 crashes at some.
            failures += "out of memory" in done.stderr
            self.assertEqual(done.stdout, "" if done.returncode else expected, number)
            self.assertEqual(self.dtprof(*command).stdout, expected, number)
        self.assertGreater(failures, 5)

    def test_a_debug_file_that_cannot_be_opened_for_now(self):
        self.split(self.ledger(output="stripped"), "stripped.debug")
        self.ledger("-gsplit-dwarf", output="split")
        for program, name in (("stripped", "stripped.debug"), ("split", ".dwo")):
            for cause in (errno.EMFILE, errno.EIO):
                with self.subTest(program=program, cause=cause):
                    shutil.rmtree(self.folder / "cache", ignore_errors=True)
                    done = self.run_with("resolve", "--all", program, FAIL_OPEN=name, FAIL_ERRNO=str(cause))
                    self.assertIn(os.strerror(cause), done.stderr)
                    self.assertEqual(self.touched(program, "read_debit"), [DEBIT])

    def test_a_file_that_is_emptied_during_the_analysis(self):
        self.ledger()
        self.split(self.ledger(output="stripped"), "stripped.debug")
        for program, victim in (("program", "program"), ("stripped", "stripped.debug")):
            done = self.run_with("resolve", "--all", program, TRUNCATE=victim)
            self.assertEqual((done.returncode, done.stdout, self.entries()), (1, "", []))
            self.assertIn(f"{victim} changed while dtprof was reading it", done.stderr)

    def test_another_version_of_a_library_does_not_read_the_entry(self):
        self.record(self.ledger(), ["read_debit"])
        self.assertEqual(self.work("report"), (0, 1))
        for name in ("LIBDW_VERSION", "ZYDIS_VERSION"):
            self.assertEqual(self.work("report", env={name: "7"}), (0, 1), name)
        self.assertEqual(self.work("report"), (1, 0))


class OpenOnAPipe(BinaryTest):
    def second_answer(self, change, mode=0o755):
        """What `resolve` says of a function that it first meets after the change."""
        program = self.ledger()
        program.chmod(mode)
        first, second = (self.rows("--no-cache", program, f"{name}+0")[0]["address"] for name in ("audit_open", "read_debit"))
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        with subprocess.Popen([support.DTPROF, "resolve", program], env=self.env, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as resolver:
            print(first, file=resolver.stdin, flush=True)
            self.assertIn("audit_open", resolver.stdout.readline())
            change(program)
            return resolver.communicate(f"{second}\n")[0]

    def test_a_binary_that_is_overwritten_with_the_same_size_and_time(self):
        def overwrite(program):
            before = program.stat()
            contents = program.read_bytes()
            build_id = contents.index(b"\3\0\0\0GNU\0") + 8  # after its note's type and owner
            program.write_bytes(contents[:build_id] + b"other id" + contents[build_id + 8:])
            os.utime(program, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertIn("program changed while", self.second_answer(overwrite))

    def test_a_binary_that_is_relinked_or_gains_a_link_is_read_on(self):
        for change in (lambda _: self.ledger("-DREORDERED"), lambda program: os.link(program, self.folder / "link")):
            self.assertIn("struct ledger +8  debit", self.second_answer(change))

    def test_a_binary_that_gains_and_loses_a_link_is_read_on(self):
        def link_and_unlink(program):
            os.link(program, self.folder / "link")
            os.unlink(self.folder / "link")
        self.assertIn("struct ledger +8  debit", self.second_answer(link_and_unlink))

    def test_a_read_only_file_that_is_marked_as_used_is_read_on(self):
        answer = self.second_answer(lambda program: self.tool("touch", "-a", program), mode=0o400)
        self.assertIn("struct ledger +8  debit", answer)


@support.needs("tmux")
class Viewer(ScreenTest):
    def test_the_viewer_outlives_its_binary(self):
        self.build()
        for _ in "cold", "warm":
            self.record()
            self.open("report")
            contents, before = self.program.read_bytes(), self.program.stat()
            os.truncate(self.program, 0)
            self.press("a")
            self.see("changed while")
            self.press("q")
            self.see("status 0")
            self.program.write_bytes(contents)
            os.utime(self.program, ns=(before.st_atime_ns, before.st_mtime_ns))

    def test_a_slow_load_shows_progress_and_esc_ends_the_wait(self):
        self.build()
        self.record()
        hold, env = self.folder / "hold", [f"LD_PRELOAD={build_injector(self)}", "HOLD=hold"]
        for until in "Analysing: loading", "h help":  # cold, then with the lines in the cache
            hold.touch()
            self.open("report", env=env, until=until)
            if until == "h help":
                for _ in range(2):
                    self.press("a")
                    self.see("(Esc stops): loading")
                    self.press("Escape")
                    self.see("was stopped", "struct conn")
            hold.unlink()
            self.see("struct conn")
            self.press("a")
            self.see("Tab next hot")
            self.press("q")
            self.see("status 0")


support.main()
