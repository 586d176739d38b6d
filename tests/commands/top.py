"""`dtprof top`, on a stand-in perf whose stream the test writes."""
import os
import pathlib
import re
import shutil
import signal
import struct
import subprocess
import time

from perfdata import PID
from screen import PATIENCE, ScreenTest
from spedata import SpeData
from support import DTPROF, main, needs
from walk import HITS, squeezed

EXIT = 4

# It passes the probes. In earnest, it copies a named pipe to its output, and then says what is in `complaint`.
STAND_IN = """#!/bin/sh
case "$*" in *"-- true") exit 0;; esac
echo "$*" > arguments
echo "$PPID" > dtprof.pid
echo $$ > perf.pid
echo >&0
[ -e complaint ] || exec cat stream
cat stream; cat complaint >&2; exit 3
"""


class TopTest(ScreenTest):
    def setUp(self):
        super().setUp()
        self.build()
        (self.folder / "bin").mkdir()
        (self.folder / "bin/perf").write_text(STAND_IN)
        (self.folder / "bin/perf").chmod(0o755)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        os.mkfifo(self.folder / "stream")

    def connect(self):
        self.stream = open(self.folder / "stream", "wb")
        self.addCleanup(self.stream.close)
        self.start()
        self.sent = 0

    def send(self, hits):
        for place, count in hits.items():
            self.hit(*place, count, period=1000)
        self.data.finish_round()
        whole = self.data.to_bytes(pipe=True)
        self.stream.write(whole[self.sent:])
        self.stream.flush()
        self.sent = len(whole)

    def pid(self, name):
        return int((self.folder / f"{name}.pid").read_text())

    def assert_ends(self, pid):
        def runs():
            try:
                with open(f"/proc/{pid}/stat") as status:
                    return status.read().rpartition(")")[2].split()[0] != "Z"
            except OSError:
                return False

        deadline = time.monotonic() + PATIENCE
        while runs() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(runs())


class Text(TopTest):
    def spawn(self, *arguments):
        self.top = subprocess.Popen([DTPROF, "top", "-d", "0.1", *arguments], cwd=self.folder, env=self.env, text=True,
                                    stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(self.top.__exit__, None, None, None)
        self.addCleanup(self.top.kill)
        self.connect()

    def end(self, status=0):
        self.stream.close()
        output, errors = self.top.communicate(timeout=PATIENCE)
        self.assertEqual(self.top.returncode, status, errors)
        return squeezed(output), errors

    def test_the_whole_machine_is_the_default(self):
        self.spawn()
        self.send(HITS)
        self.assertIn("95.00 struct conn", self.end()[0])
        self.assertIn("-a", (self.folder / "arguments").read_text().split())

    def test_an_spe_trace_that_comes_after_later_switches(self):
        data = SpeData()
        data.comm("other", pid=7)
        data.map_range("/opt/one", 0x1000, 0x1000)
        data.switch(0, PID, PID)
        early = data.operation(0x1000)
        data.switch(0, 7, 7)
        data.piece(data.operation(0x1000, context=7), cpu=1)
        self.spawn("-e", "arm_spe//", "-s", "comm,dso")
        self.data = data
        self.send({})
        next(line for line in self.top.stdout if "other" in line)
        data.piece(early * 100)
        self.send({})
        self.assertIn("workload one", " ".join(self.end()[0][-2:]))

    def test_older_samples_fade(self):
        self.spawn("-p", str(os.getpid()))
        self.send(HITS)
        counts = (int(found[1]) for line in self.top.stdout if (found := re.search(r"(\d+) samples of", line)))
        self.assertTrue(0 < next(count for count in counts if count != 200) < 200)
        self.assertNotIn("-a", (self.folder / "arguments").read_text().split())

    def test_a_process_outlasts_those_that_come_and_go(self):
        self.spawn("-s", "comm,type")
        for child in range(PID + 1, PID + 3000):
            self.data.fork(child)
            self.data.add(EXIT, 0, struct.pack("<IIIIQ", child, PID, child, PID, 0), child, child)
        self.hit("walk", "fd", 100, period=1000, pid=child)
        self.send({("walk", "next"): 100})
        self.assertEqual(self.end()[0][-1], "100.00 workload struct conn")

    def test_a_binary_is_overwritten(self):
        self.spawn()
        self.send({("walk", "next"): 100})
        next(line for line in self.top.stdout if "struct conn" in line)
        self.program.write_bytes(pathlib.Path(shutil.which("true")).read_bytes())
        self.send({("get_rounds", "rounds"): 100})
        self.assertEqual(self.end()[0][-1], "100.00 (changed-binary)")

    def test_a_binary_is_released_once_its_samples_have_faded(self):
        self.spawn()
        self.send({("walk", "next"): 1})
        next(line for line in self.top.stdout if "struct conn" in line)
        for _ in range(100):
            self.data.sample(0x1000)
        self.send({})
        maps = pathlib.Path(f"/proc/{self.top.pid}/maps")
        self.assertIn(str(self.program), maps.read_text())
        deadline = time.monotonic() + PATIENCE
        while str(self.program) in maps.read_text() and time.monotonic() < deadline:
            self.top.stdout.readline()
        self.assertNotIn(str(self.program), maps.read_text())
        self.send({("walk", "next"): 100})
        self.assertIn("struct conn", " ".join(self.end()[0][-3:]))

    def test_a_failing_perf_is_quoted(self):
        (self.folder / "complaint").write_text("out of\nbuffers\n")
        self.spawn()
        self.assertIn("perf stopped with status 3 (out of buffers)", self.end(status=1)[1])

    def test_no_sample_passes_the_filters(self):
        self.spawn("--comms", "other")
        self.send(HITS)
        self.assertIn("no samples to show", self.end(status=1)[1])

    def test_misuse(self):
        for delay in ("0", "", "soon", "nan"):
            self.assertIn("-d takes seconds", self.dtprof("top", "-d", delay, status=2).stderr)
        self.assertIn("no such program", self.dtprof("top", "./absent", status=1).stderr)


@needs("tmux")
class Viewer(TopTest):
    def watch(self, *arguments):
        self.open("top", "-d", "0.1", *arguments, size=(100, 30), until="Waiting for samples")
        self.connect()
        self.send(HITS)
        self.see("struct conn", "live")

    def wait(self, condition):
        """A live screen need not stand still."""
        deadline = time.monotonic() + PATIENCE
        while not condition(screen := self.capture()) and time.monotonic() < deadline:
            time.sleep(0.01)
        return screen

    def see_row(self, pattern):
        self.assertRegex(self.wait(lambda screen: re.search(pattern, screen)), pattern)

    def test_the_hottest_row_is_selected_until_a_key(self):
        self.watch()
        self.send({("get_rounds", "rounds"): 4000})
        self.see("1/2", "rounds")
        self.see_selected("rounds")

    def test_the_selected_row_is_followed(self):
        self.watch()
        self.press("f")
        self.see("frozen")
        self.press("f")
        self.send({("get_rounds", "rounds"): 4000})
        self.see("2/2", "rounds")
        self.see_selected("struct conn")

    def test_every_page_follows(self):
        self.watch()
        self.press("Enter")
        self.search("sent")
        self.see_selected("sent;")
        self.press("Enter")
        self.see_selected("walk+")
        self.send({("get_sent", "stats.sent"): 4000})
        self.see_row(r"9\d\.\d\d .* get_sent\+")
        self.see_selected("walk+")
        self.press("Enter")
        self.see_selected("stats.sent")
        self.send({("walk", "fd"): 8000})
        self.see_row(r"9\d\.\d\d .*conn.fd")
        self.see_selected("stats.sent")
        self.press("Escape")
        self.see_selected("walk+")
        self.press("Escape")
        self.see_selected("sent;")
        self.see_row(r"6\d\.\d\d .* int fd;")

    def test_folds_stay(self):
        self.watch("-H")
        self.see("(fd)")
        self.press("e")
        self.see(without="(fd)")
        self.send({("get_rounds", "rounds"): 4000})
        self.see_row(r"9\d\.\d\d .*rounds")
        self.see(without="(fd)")

    def test_freezing(self):
        self.watch()
        self.press("f")
        frozen = self.see("frozen")
        self.send({("get_rounds", "rounds"): 4000})
        time.sleep(0.5)
        self.assertEqual(self.capture(), frozen)
        self.press("f")
        self.see_row(r"9\d\.\d\d .*rounds")

    def test_the_view_stays_live_when_its_code_is_overwritten(self):
        self.watch()
        self.press("a")
        self.see("Offset Code")
        self.program.write_bytes(pathlib.Path(shutil.which("true")).read_bytes())
        self.send({("get_rounds", "rounds"): 100})
        self.see_row("program changed")
        self.press("Home")
        self.see_row(r"live +1/")

    def test_the_share_over_time(self):
        self.watch()
        self.press("w")
        self.see("Share over time")
        self.data.time += 10**10
        self.send({("get_rounds", "rounds"): 4000})
        self.see_row(r" {20}█+ .*rounds")
        self.press("Enter")
        self.see_selected("struct conn *next;")

    def test_the_last_view_stays(self):
        self.watch()
        self.stream.close()
        self.see("The target has ended", "struct conn")
        self.press("Enter")
        self.see("int fd;", "ended")

    def test_a_command_s_output_comes_afterwards(self):
        self.watch("sh", "-c", "echo said; echo warned >&2; echo $$ > command.pid; exec sleep 600")
        self.wait(lambda _: (self.folder / "command.pid").exists())
        self.see(without="said")
        self.press("q")
        self.see("said\nwarned\nstatus 0")
        self.assert_ends(self.pid("command"))

    def test_every_way_out_ends_perf(self):
        for leave in (lambda: self.press("q"), lambda: os.kill(self.pid("dtprof"), signal.SIGINT),
                      lambda: os.kill(self.pid("dtprof"), signal.SIGABRT)):
            self.watch()
            leave()
            self.see("status")
            self.assertEqual(self.state("alternate_on", "cursor_flag"), ["0", "1"])
            self.assert_ends(self.pid("perf"))
            self.stream.close()
        for leave in (lambda: os.kill(self.pid("dtprof"), signal.SIGKILL), lambda: self.run_in_terminal("cat")):
            self.watch()
            leave()
            self.assert_ends(self.pid("perf"))
            self.assert_ends(self.pid("dtprof"))
            self.stream.close()


if __name__ == "__main__":
    main()
