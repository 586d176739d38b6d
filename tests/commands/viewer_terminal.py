"""The viewer on all kinds of terminal, and how it gives them back."""
import os
import re
import shlex
import signal

from screen import ScreenTest
from support import DTPROF, PROGRAMS, main, needs

RESTORED = {"alternate_on": "0", "cursor_flag": "1", "mouse_any_flag": "0", "keypad_cursor_flag": "0"}


@needs("tmux")
class Terminal(ScreenTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()

    def styles(self, text):
        """The parameters of the escape sequences on the line with the text."""
        line = next(line for line in self.capture("-e").splitlines() if text in line)
        return {int(number) for found in re.findall(r"\x1b\[([\d;]+)m", line) for number in found.split(";")}

    def test_colour_leaves_the_background_alone(self):
        self.open("report", "--type=conn")
        self.assertIn(31, self.styles("int fd;"))
        self.assertIn(35, self.styles("/* hole */"))
        self.assertFalse(self.styles("") & {30, 37, *range(40, 49)})
        self.assertNotRegex(self.capture("-e"), r"\[(4[0-8]|3[07])[;m]")

    def test_no_colour(self):
        for words, env in (([], ["NO_COLOR=1"]), (["--color=never"], []), ([], ["TERM=vt100"])):
            self.open("report", "--type=conn", *words, env=env)
            self.assertIn(1, self.styles("int fd;"))
            self.assertNotRegex(self.capture("-e"), r"[\[;][34][0-8][;m]")

    def test_terminals_with_no_cursor_get_text(self):
        for terminal in ("TERM=dumb", "TERM=", "TERM=unheard-of"):
            self.open("report", "--tui", env=[terminal, "PAGER="], until="status 0")
            self.see("Percent Data type\n95.00 struct conn")
        self.assertIn("95.00 struct conn", self.lines("report", "--tui"))

    def test_the_recording_may_be_standard_input(self):
        self.data.write(self.folder / "pipe.data", pipe=True)
        self.run_in_terminal(f"cat pipe.data | {shlex.quote(DTPROF)} report -i -")
        self.see("h help")
        self.press("Enter")
        self.see_selected("struct conn *next;")

    def test_an_unknown_key_is_not_escape(self):
        self.open("report", "--type=conn")
        self.type("\x1b[99;7P\x1b[B")
        self.see_selected("int fd;")
        self.assertFalse(list(self.folder.glob("*.txt")))

    def test_any_size(self):
        self.open("report", "--type=conn")
        self.press("Tab", "Enter", "Enter")
        self.see_selected("# conn.stats.sent")
        for size, seen in (((200, 60), "# data-type: struct conn +0x40 (stats.sent)"), ((1, 1), ""), ((12, 3), "> 25.00"),
                           ((500, 2), "# data-type"), ((80, 24), "# conn.stats.sent")):
            self.resize(*size)
            self.press("Down", "Up")
            self.see(seen)
        self.see_selected("# conn.stats.sent")

    def record_wide_names(self):
        source = self.folder / "wide.c"
        source.write_text((PROGRAMS / "walk.c").read_text().replace("fd", "番号" * 20).replace("idle", "größe"), "utf-8")
        self.build(source=source)
        self.start()
        self.hit("walk", "番号" * 20)
        self.finish()

    def test_wide_characters(self):
        self.record_wide_names()
        self.open("report", "--type=conn")
        self.assertIn("  int " + "番号" * 8 + "番…\n", self.capture())
        self.search("größe")
        self.see_selected("i64 größe[2];")

    def test_a_locale_that_is_not_utf8(self):
        self.record_wide_names()
        self.open("report", "--type=conn", env=["LC_ALL=C"])
        self.assertTrue(self.see("int ????", "####>", "^^^^____....").isascii())
        self.press("a")
        self.assertTrue(self.see("# conn.????", "v ").isascii())

    @needs("g++")
    def test_very_long_names(self):
        (self.folder / "long.cc").write_text("""
            template <class T> struct a_rather_long_name { T *inner; long value; };
            template <int N> struct nest { typedef a_rather_long_name<typename nest<N - 1>::type> type; };
            template <> struct nest<0> { typedef int type; };
            [[gnu::noinline]] long get(nest<40>::type *deep) { return deep->value; }
            int main() {}
        """)
        self.build(compiler="g++", source=self.folder / "long.cc")
        self.start()
        self.hit(*next(place for place in self.accesses if place[1] == "value"))
        self.finish()
        self.open("report")
        self.press("Enter")
        self.see("a_rather_long_name<", "100.0% of 1 sample of cycles", "value;")
        self.press("Enter", "Enter")
        self.see("# a_rather_long_name.value", "data-type: a_rather_long_name<", "(value), read of 8 bytes")

    def test_names_and_source_stay_text(self):
        self.build_hostile()
        self.run_in_terminal(f"read go; {shlex.quote(DTPROF)} report; echo ended; exec cat", size=(200, 50))
        title = self.state("pane_title")
        self.tmux("pipe-pane", f"cat > {shlex.quote(str(self.folder / 'sent'))}")
        self.press("Enter")
        self.see("struct \\x1b[5m", "(\\x1b[2J)")
        for keys, seen in ((["Enter", "Tab"], "i64 \\x9b2J\\x0d;"), (["Enter"], "> \\x1bc\\x0a="),
                           (["Enter"], "/* \\x1b]2;owned\\x07 \\xe2\\x80\\xae \\xff */"), (["P"], "<\\x1b[1m\\xff>")):
            self.press(*keys)
            self.see(seen)
        self.press("q")
        self.see_exactly("\nended")
        self.assertEqual(self.state("pane_title"), title)
        self.assertNotRegex((self.folder / "sent").read_text("utf-8"), "\x1b\\[5m|\x1b]|\x1bc|[\x07\x9b\u202e]")
        self.assertNotIn("\x1b", (self.folder / "dtprof-code-1.txt").read_text("utf-8"))

    def open_in_shell(self):
        """Under a shell with job control, which restores no modes itself."""
        self.run_in_terminal("ulimit -c 0; stty -g > before; PS1='ready$ ' exec sh -i")
        self.see("ready$")
        self.type(f"sh -c 'echo $$ > pid; exec \"$0\" report' {shlex.quote(DTPROF)}\r")
        return self.see("h help")

    def assert_restored(self, status):
        self.see("ready$", without="h help")
        self.type('echo "status $?"; stty -g | cmp - before && echo modes are $((1 + 1))\r')
        self.see(f"status {status}\n", "modes are 2")
        self.assertEqual(dict(zip(RESTORED, self.state(*RESTORED))), RESTORED)

    def test_control_c(self):
        self.open_in_shell()
        self.press("C-c")
        self.assert_restored(128 + signal.SIGINT)

    def test_control_z(self):
        screen = self.open_in_shell()
        self.press("C-z")
        self.assert_restored(128 + signal.SIGTSTP)
        self.type("fg\r")
        self.see_exactly(screen)
        self.press("Enter", "Down")
        self.see_selected("int fd;")
        self.press("q")
        self.assert_restored(0)

    def test_fatal_signals(self):
        self.env["ASAN_OPTIONS"] = "handle_segv=0"
        for number in (signal.SIGTERM, signal.SIGSEGV, signal.SIGABRT, signal.SIGHUP):
            self.open_in_shell()
            os.kill(int((self.folder / "pid").read_text()), number)
            self.assert_restored(128 + number)


if __name__ == "__main__":
    main()
