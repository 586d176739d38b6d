"""The viewer on a bare pseudo-terminal: random keys and sizes, long functions, a lost terminal."""
import fcntl
import os
import pty
import random
import select
import signal
import struct
import subprocess
import termios
import time

from support import DTPROF, main
from walk import WalkTest

SEED, KEY_COUNT = int(os.environ.get("SEED", "5")), 20000
PATIENCE = 120  # seconds; only a failure waits that long
ENTER, UP, DOWN, LEFT = b"\r", b"\x1bOA", b"\x1bOB", b"\x1bOD"
SPECIAL = [b"\x1b" + rest for rest in (b"", b"OC", b"OH", b"OF", b"OP", b"[5~", b"[6~", b"[Z", b"[1;2C", b"[1;2D", b"[<64;9;9M",
                                       b"[<65;9;9M", b"[<0;3;5M", b"[<0;999;999M", b"[<0;1;1m", b"[<2;;M", b"[99~")]
LETTERS = [bytes([letter]) for letter in b"aybeE+szkTcjoH\ttmvinNgG <>h?\x0c\x7f"]
SEARCHES = [b"/" + word + ENTER for word in (b"", b"e", b"conn", b"re", b"hole", b"0", b"<", b"}", "é".encode(), b"\xff")]
# Any byte but those that quit, and those that the terminal's driver acts on.
NOISE = [bytes([byte]) for byte in range(256) if byte not in b"q\x03\x11\x13\x1a\x1c"]
KEYS = [ENTER] * 14 + [DOWN] * 12 + [UP] * 5 + [LEFT] * 8 + SPECIAL + LETTERS * 2 + SEARCHES


class Session:
    def __init__(self, test, *arguments):
        self.test, self.shown = test, b""
        self.primary, self.terminal = pty.openpty()
        test.addCleanup(os.close, self.terminal)
        self.resize(80, 24)
        self.errors = test.folder / "errors"
        env = {name: value for name, value in test.env.items() if name not in ("LINES", "COLUMNS")}
        with open(self.errors, "wb") as errors:
            self.process = subprocess.Popen([DTPROF, *arguments], cwd=test.folder, env={**env, "TERM": "xterm"},
                                            stdin=self.terminal, stdout=self.terminal, stderr=errors, start_new_session=True)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)
        self.read_until(lambda: b"h help" in self.shown)

    def resize(self, columns, lines):
        fcntl.ioctl(self.primary, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def read_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.process.poll() is not None and not condition() or time.monotonic() > deadline:
                self.test.fail(f"status {self.process.poll()}: {self.errors.read_text(errors='replace')}")
            if select.select([self.primary], [], [], 0.001)[0]:
                self.shown += os.read(self.primary, 1 << 16)

    def press(self, keys):
        """Waits until the viewer has taken them."""
        self.shown = b""
        os.write(self.primary, keys)
        self.read_until(lambda: not select.select([self.terminal], [], [], 0)[0])

    def quit(self):
        self.press(ENTER * 2 + b"q")
        self.read_until(lambda: self.process.poll() is not None)
        os.close(self.primary)
        self.test.assertEqual((self.process.returncode, self.errors.read_text()), (0, ""))


class BareTerminal(WalkTest):
    def setUp(self):
        super().setUp()
        self.build()

    def record_everything(self, chance):
        """Two events, late samples, branches, a missing file, and a second program with unions and arrays."""
        self.start("cycles", "cpu-clock")
        code = [self.image.at(address) for address, _ in self.listing("walk")]
        for _ in range(8):
            first, last = sorted(chance.sample(code, 2))
            self.data.sample(chance.choice(code), 9, branches=[(last, first, chance.randrange(99)), (last, first, 5)])
            self.data.sample(chance.choice(code), event=1, exact=False)
        self.data.map_range("/missing", 0x1000, 0x1000)
        self.data.sample(0x1000, 9)
        other = self.data.map(self.compile("members.c", output="members"))
        for line in self.dtprof("resolve", "--all", "members").stdout.splitlines():
            self.data.sample(other.at(int(line.split()[0], 16)), chance.randrange(20), event=chance.randrange(2))
        self.finish()

    def test_random_keys_and_sizes(self):
        chance = random.Random(SEED)
        self.record_everything(chance)
        starts = (["report"], ["annotate"], ["report", "-H", "-s", "dso,type,typeoff,sym"], ["report", "--type=conn"],
                  ["report", "-s", "srcline,comm", "--percent-limit=99"])
        for arguments in starts:
            session = Session(self, *arguments)
            for _ in range(KEY_COUNT // len(starts) // 20):
                session.press(b"".join(chance.choice(KEYS if chance.random() < 0.97 else NOISE) for _ in range(20)))
                session.resize(*chance.choice([(80, 24), (chance.randint(1, 140), chance.randint(1, 40)),
                                               (chance.randint(1, 12), chance.randint(1, 8))]))
                session.process.send_signal(signal.SIGWINCH)
            session.quit()

    def test_a_lost_terminal_ends_the_viewer(self):
        self.record()
        for keys in (b"", b"/co"):
            session = Session(self, "report")
            session.press(keys)
            os.close(session.primary)
            self.assertIn(session.process.wait(PATIENCE), (0, 1))


if __name__ == "__main__":
    main()
