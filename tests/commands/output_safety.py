"""Every output of report and diff, with hostile names, a huge type, and nowhere to write."""
import csv
import gzip
import json
import gzip
import os
import pty
import resource
import signal
import subprocess

from members import MembersTest
from support import DTPROF, main

TEXT_VIEWS = [["report", "--type"], ["report", "--type", "--unfold"], ["report", "--type-stat"],
              ["report", "-s", "type,typeoff,typecln,var,sym,symoff,srcline,dso,comm"],
              ["report", "-s", "comm,dso,typeoff", "-H"], ["diff", "perf.data", "perf.data"]]
JSON_VIEWS = [view + ["--json"] for view in TEXT_VIEWS]
CSV_VIEWS = [view + ["--csv"] for view in TEXT_VIEWS if "--type-stat" not in view]
PAGE, PPROF = ["report", "--html", "-"], ["report", "--pprof", "-"]
ALL_VIEWS = TEXT_VIEWS + JSON_VIEWS + CSV_VIEWS + [PAGE, PPROF]


class HostileNames(MembersTest):
    def setUp(self):
        super().setUp()
        self.build(output="@\x1b[2J<b>")
        image = self.program.read_bytes()
        for name, hostile in ((b"conn\0", b"\x1b[5m\0"), (b"stats\0", b"=1+\"\xff\0"), (b"counter\0", b"<img \n>\0"),
                              (b"get_next\0", b"-\x9b2J;=1\r\0"), (b"members.c\0", b"\x1b]0;<i>\x07c\0")):
            image = image.replace(name, hostile)
        self.program.write_bytes(image)
        self.start("+\x1b[1m<u>", comm="=cmd|\x1b[0m\u202e")
        for function in ("get_next", "set_sent", "get_count"):
            self.hit(function)
        self.data.map_range("/missing/\x1b[31m<s>", 0x1000, 0x1000)
        self.data.sample(0x1000)
        self.finish()

    def assert_harmless(self, text):
        self.assertNotRegex(text, "[\0-\t\v-\x1f\x7f-\x9f\u202e]")

    def output_of(self, view, status=0):
        done = self.dtprof(*view, text=False, status=status)
        self.assert_harmless(done.stdout.decode() + done.stderr.decode())
        return done.stdout.decode()

    def test_text(self):
        for view in TEXT_VIEWS:
            self.assertIn("\\x1b", self.output_of(view))
        self.assertIn("struct \\x1b[5m", self.output_of(["report"]))
        self.output_of(["report", "--type=\x1b[7m"], status=1)

    def test_json(self):
        for view in JSON_VIEWS:
            self.assertNotIn("\\u001b", json.dumps(json.loads(self.output_of(view))))

    def test_csv_starts_no_formula(self):
        for view in CSV_VIEWS:
            text = self.output_of(view)
            lines = list(csv.reader(text.splitlines()))
            self.assertEqual({len(line) for line in lines}, {len(lines[0])})
            self.assertFalse([cell for line in lines for cell in line if cell.startswith(tuple("=+-@"))])
            self.assertNotIn(";=", text)

    def test_page(self):
        page = self.output_of(PAGE)
        self.assertIn("&#60;img", page)
        self.assertNotRegex(page, r"<img|<u>|<s>|<i>|2J<b>")

    def test_pprof(self):
        content = gzip.decompress(self.dtprof(*PPROF, text=False).stdout)
        self.assertIn(b"struct \\x1b[5m", content)
        self.assertNotIn(b"\x1b[", content)


class Writing(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record(get_next=3, get_tail=2, get_bulk=1)

    def run_into(self, target, view, env=None, **options):
        return subprocess.run([DTPROF, *view], cwd=self.folder, env={**self.env, **(env or {})}, stdout=target,
                              stderr=subprocess.PIPE, text=True, timeout=600, **options)

    def test_struct_of_a_gigabyte_costs_little(self):
        for view in ALL_VIEWS:
            child = subprocess.Popen([DTPROF, *view], cwd=self.folder, env=self.env, stdout=subprocess.PIPE)
            with child.stdout:
                self.assertLess(len(child.stdout.read()), 100_000, view)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            self.assertEqual(child.returncode, 0, view)
            self.assertLess(usage.ru_maxrss, 200_000, view)
        self.assertEqual(self.lines("report", "--type=huge")[-3:], [
            "33.33 1 . 8 1073741824 char bulk[1073741824];",
            "1073741824 /* --- cache line 16777216 --- */",
            "66.67 2 . 1073741832 8 long int tail;"])

    def test_closed_pipe_ends_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for view in ALL_VIEWS + [["--help"]]:
            done = self.run_into(writer, view)
            self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, ""), view)

    def test_full_disk_is_one_error(self):
        with open("/dev/full", "w") as full:
            for view in ALL_VIEWS + [["--help"]]:
                done = self.run_into(full, view)
                self.assertEqual((done.returncode, done.stderr.count("No space left")), (1, 1), view)

    def test_failed_export_leaves_the_earlier_file(self):
        target = self.folder / "out" / "earlier"
        target.parent.mkdir()
        for option in ("--html", "--pprof"):
            self.dtprof("report", option, target)
            earlier = target.read_bytes()
            done = self.run_into(None, ["report", "--no-cache", option, target],
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"cannot write {target}", done.stderr)
            self.assertEqual((target.read_bytes(), list(target.parent.iterdir())), (earlier, [target]))
        self.assertIn("nowhere/page", self.dtprof("report", "--html=nowhere/page", status=1).stderr)

    def test_export_keeps_a_link_and_a_mode(self):
        target, link = self.folder / "page", self.folder / "link"
        target.touch(mode=0o600)
        link.symlink_to(target)
        self.dtprof("report", "--html", link)
        self.assertEqual((link.is_symlink(), target.stat().st_mode & 0o777), (True, 0o600))
        self.assertIn("struct conn", target.read_text())

    def test_export_never_replaces_the_recording(self):
        recording = (self.folder / "perf.data").read_bytes()
        self.assertIn("not an earlier export", self.dtprof("report", "--html", "./perf.data", status=2).stderr)
        self.assertEqual((self.folder / "perf.data").read_bytes(), recording)

    def test_export_replaces_no_file_of_another_kind(self):
        for content in ((self.folder / "perf.data").read_bytes(), self.program.read_bytes(), b"#!/bin/sh\n",
                        b"# callgrind format\n", b"401136\n" * 20, b"<!DOCTYPE html>\n" + b"<p>Mine\n" * 20,
                        gzip.compress(self.program.read_bytes(), mtime=1)):
            (self.folder / "other").write_bytes(content)
            for option in "--html", "--pprof":
                self.assertIn("not an earlier export", self.dtprof("report", option, "other", status=2).stderr)
                self.assertEqual((self.folder / "other").read_bytes(), content)

    def paged(self, *words, **env):
        """What the pager is given when standard output is a terminal."""
        primary, terminal = pty.openpty()
        self.addCleanup(os.close, primary)
        self.addCleanup(os.close, terminal)
        return self.run_into(terminal, ["report", "--stdio", *words],
                             env={"TERM": "xterm", "PAGER": "cat >&2", "NO_COLOR": "", **env})

    def test_terminal_gets_a_pager_and_colour(self):
        self.assertIn("\x1b[31m   50.00  struct conn\x1b[m", self.paged().stderr)
        plain = self.dtprof("report").stdout
        self.assertEqual(self.paged(NO_COLOR="1").stderr, plain)
        self.assertEqual(self.paged("--color=never").stderr, plain)
        self.assertEqual(self.paged(TERM="dumb").stderr, "")
        self.assertEqual(self.paged(PAGER="true").returncode, 0)
        self.assertIn("cannot run the pager", self.paged(PAGER="./absent").stderr)
        self.assertIn("\x1b[", self.dtprof("report", "--color=always").stdout)


main()
