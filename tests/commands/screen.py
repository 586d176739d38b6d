"""Runs a command in a tmux server of its own, presses keys and reads the screen."""
import shlex
import subprocess
import time

from support import DTPROF
from walk import WalkTest, squeezed

PATIENCE = 60  # seconds; only a failure waits that long


class ScreenTest(WalkTest):
    is_open = False

    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-u", "-f", "/dev/null", "-S", "tmux.socket", *map(str, arguments)], check=True,
                              cwd=self.folder, env=self.env, stdout=subprocess.PIPE, encoding="utf-8").stdout

    def run_in_terminal(self, command, size=(80, 24)):
        """Takes the place of an earlier command."""
        if not self.is_open:
            for name in ("TMUX", "NO_COLOR", "LINES", "COLUMNS", "ENV"):
                self.env.pop(name, None)
            self.tmux("start-server", ";", "set", "-g", "status", "off", ";", "set", "-g", "exit-empty", "off")
            self.addCleanup(self.tmux, "kill-server")
        else:
            self.tmux("kill-session")
        self.is_open = True
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], "-c", self.folder, "sh", "-c", command)

    def open(self, *arguments, size=(80, 24), env=(), until="h help"):
        """Starts dtprof. When it ends, the screen shows its exit status."""
        command = shlex.join(["env", *env, DTPROF, *map(str, arguments)])
        self.run_in_terminal(f'{command}; echo "status $?"; exec cat', size)
        return self.see(until)

    def press(self, *keys):
        """Takes tmux's names for keys."""
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def resize(self, columns, lines):
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def state(self, *names):
        return self.tmux("display", "-p", " ".join(f"#{{{name}}}" for name in names)).split()

    def capture(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def wait(self, condition):
        """The screen, once it meets the condition and stands still, or as it is when patience ends."""
        deadline, earlier = time.monotonic() + PATIENCE, None
        while True:
            screen = self.capture()
            if (screen == earlier and condition(screen)) or time.monotonic() > deadline:
                return screen
            earlier = screen
            time.sleep(0.005)

    def see(self, *texts, without=None):
        """Waits for a screen with these texts, where any run of spaces counts as one."""
        def faults(screen):
            flat = "\n".join(squeezed(screen))
            return [text for text in texts if text not in flat] + [without] * bool(without and without in flat)

        screen = self.wait(lambda screen: not faults(screen))
        self.assertFalse(faults(screen), "\n" + screen)
        return screen

    def see_exactly(self, expected):
        self.assertEqual(self.wait(lambda screen: screen.rstrip() == expected.rstrip()).rstrip(), expected.rstrip())

    def see_selected(self, text):
        """Waits for the cursor to be on a row with the text, and returns that row."""
        def selected(screen):
            return next((" ".join(line.partition(">")[2].split()) for line in screen.splitlines()
                         if ">" in line[:9] and text in " ".join(line.split())), None)

        screen = self.wait(selected)
        self.assertTrue(selected(screen), f"{text} is not selected:\n{screen}")
        return selected(screen)

    def search(self, text):
        self.type(f"/{text}\r")
