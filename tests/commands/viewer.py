"""The viewer's views, the ways between them, and the keys that work in all."""
import json
import re

from screen import ScreenTest
from support import PROGRAMS, main, needs
from walk import squeezed

RULE = "─" * 80


def screen_of(top, bottom):
    top, bottom = top.strip("\n").splitlines(), bottom.strip("\n").splitlines()
    return "\n".join(top + [""] * (24 - len(top) - len(bottom)) + bottom)


TYPES = """
200 samples of cycles, 100.0% with a type
         Percent  Data type
████████>  95.00  struct conn
▌           5.00  i64 (rounds)
""", f"""
{RULE}
Hottest site: walk+{{next}} (program)
struct conn +0x0 (next)
h help  Enter open  a code  / search  w when  q quit                         1/2
"""
MEMBERS = """
struct conn  (program)  88 bytes, 2 cache lines  95.0% of 200 samples of cycles
     Percent  Read  Write  Offset  Size  Member
████   52.63   100      .       0     8  struct conn *next;
▉      10.53    20      .       8     4  int fd;
                               12     4  /* hole */
    +                          16    48  /* 5 members with no hits */
                                         /* --- cache line 1 --- */
██▉    36.84    30     40      64    16  struct stats {
██▉ >  36.84    30     40      64     8      i64 sent;
        0.00     .      .      72     8      i64 received;
                                         } stats;
        0.00     .      .      80     8  struct peer *peer;
""", f"""
{RULE}
line 0   ▇▇▇▇▇▇▇▇▇▇▇▇____················································  63.2%
line 1   ^^^^^^^^················                                          36.8%
h help  Enter sites  Esc back  a code  e fold  s sort  / search  q quit     7/10
"""
SITES = """
stats.sent of struct conn  2 sites  35.0% of 200 samples of cycles
     Percent  Access  Source     Function > inlined
████>  57.14  write   walk.c:28  walk+{store} > bump
███    42.86  read    walk.c:50  get_sent+{load}
""", f"""
{RULE}
struct conn +0x40 (stats.sent), write of 8 bytes
stats->sent = bytes;
walk.c:28 in bump, inlined at walk.c:42 in walk

h help  Enter code  Esc back  y type  l library  / search  q quit            1/2
"""


@needs("tmux")
class Guessed(ScreenTest):
    def test_a_guess_is_marked_in_each_view(self):
        self.program = self.compile("nested.c", "-fcf-protection=none")
        answers = map(json.loads, self.dtprof("resolve", "--all", "--json", self.program).stdout.splitlines())
        guess, = (answer for answer in answers if answer.get("guessed") and answer["member"] == "capacity")
        self.start()
        self.data.sample(self.image.at(int(guess["address"], 16)), 3)
        self.finish()
        self.open("report")
        for text in "struct shelf [guessed]", "capacity; [guessed]", "(capacity) [guessed]":
            self.see(text)
            self.press("Enter")


@needs("tmux")
class Viewer(ScreenTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()

    def test_from_a_type_to_a_source_line_and_back(self):
        types = screen_of(*TYPES).format(next=self.offset("walk", "next"))
        sites = screen_of(*SITES).format(store=self.offset("walk", "stats.sent"), load=self.offset("get_sent", "stats.sent"))
        self.open("report")
        self.see_exactly(types)
        self.press("Enter", "Tab")
        self.see_exactly(screen_of(*MEMBERS))
        self.press("Right")
        self.see_exactly(sites)
        self.press("Enter")
        self.assertRegex(self.see_selected("# conn.stats.sent"), f"^25.00 {self.offset('walk', 'stats.sent')[2:]} ")
        code = self.see("walk (program) 80.0% of 200 samples", "walk.c:28 stats->sent = bytes;",
                        "data-type: struct conn +0x40 (stats.sent), write of 8 bytes")
        self.press("y")
        for screen, back in ((screen_of(*MEMBERS), "Left"), (code, "Escape"), (sites, "BSpace"), (screen_of(*MEMBERS), "Left")):
            self.see_exactly(screen)
            self.press(back)
        self.see_exactly(types)
        self.press("Left")
        self.see("This is the first view")
        self.press("q")
        self.see_exactly("status 0")

    def test_starting_points(self):
        self.open("annotate")
        self.see_selected("80.00 walk program")
        self.press("Down", "Enter")
        self.see_selected("# conn.stats.sent")
        self.open("annotate", "walk")
        self.assertRegex(self.see_selected("# conn.next"), "^62.50")
        for words in (["report", "--type", "conn"], ["annotate", "--data-type=conn"]):
            self.open(*words)
            self.see_selected("52.63 100 . 0 8 struct conn *next;")
        self.press("Left")
        self.see("95.00 struct conn", "5.00 i64 (rounds)")
        self.open("report", "--type=cnon", until="status 1")
        self.see("the nearest names are:")

    def test_rows_of_other_tables(self):
        self.open("report", "-s", "comm")
        self.press("Enter")
        self.see("workload 5 sites 100.0%")
        self.press("Down", "y")
        self.see_selected("i64 sent;")
        self.open("report", "-s", "typeoff")
        self.press("End", "Up", "Enter")
        self.see_selected("int fd;")
        self.press("Left", "a")
        self.see_selected("# conn.fd")
        self.open("report", "-s", "sym")
        self.press("Down", "y")
        self.see_selected("i64 sent;")
        self.open("report")
        self.press("Down", "Enter")
        self.see("i64 (rounds) 1 site 5.0%")

    def test_a_hierarchy_folds(self):
        self.open("report", "-H")
        self.press("Down", "e")
        self.see("1/2", without="+0x8 (fd)")
        self.search("(fd)")
        self.see_selected("10.00 struct conn +0x8 (fd)")

    def test_moving(self):
        self.open("report", "--type=conn", "--unfold", size=(80, 8))
        for key, row in (("Down", 2), ("NPage", 7), ("Space", 12), ("PPage", 7), ("Up", 6), ("End", 14), ("Down", 14), ("Home", 1),
                         ("G", 14), ("g", 1), ("Tab", 11), ("Tab", 2), ("BTab", 11), ("H", 1)):
            self.press(key)
            self.see(f" {row}/14")

    def test_the_mouse(self):
        for terminal, down, up, click in (("xterm", "\x1b[<65;9;4M", "\x1b[<64;9;4M", "\x1b[<0;9;5M\x1b[<0;9;5m"),
                                          ("screen", "\x1b[Ma)$", "\x1b[M`)$", "\x1b[M )%\x1b[M#)%")):
            self.open("report", "--type=conn", "--unfold", size=(80, 8), env=[f"TERM={terminal}"])
            self.type(down * 2)
            self.see_selected("i64 retries;")
            self.type(up)
            self.see_selected("i64 idle[2];")
            self.type(click)
            self.see_selected("i64 deadline;")

    def test_sideways(self):
        start = self.open("report", "--type=conn", size=(50, 24))
        self.assertIn("struct conn …", start)
        for right, left in ((">", "<"), ("S-Right", "S-Left")):
            self.press(right)
            self.see("struct conn *next;")
            self.press(left)
            self.see_exactly(start)

    def test_figures(self):
        self.open("report", "--type=conn")
        for key, title, figure in (("t", "Period", "100,000"), ("t", "Samples", "100"), ("t", "Percent", "52.63"),
                                   ("m", "Percent", "50.00"), ("m", "Samples", "100"), ("m", "Percent", "52.63")):
            self.press(key)
            self.see(f"{title} Read Write", f"{figure} 100 . 0 8")

    def test_events(self):
        self.start("cycles", "cache-misses")
        self.hit("walk", "next", 3)
        self.hit("get_rounds", "rounds", 2, event="cache-misses")
        self.finish()
        self.open("report")
        self.see("cycles cache-misses", "100.00 0.00 struct conn\n0.00 100.00 i64 (rounds)")
        self.press("v")
        self.see("2 samples of cache-misses", "0.00 100.00 i64 (rounds)\n> 100.00 0.00 struct conn")

    def test_search(self):
        self.open("report", "--type=conn")
        self.press("n")
        self.see("Press / to say")
        self.type("/xyz\x15RE\x7f\x7fre")
        self.see("Search: re")
        self.press("Enter")
        self.see_selected("i64 retries;")
        self.press("n")
        self.see_selected("i64 received;")
        self.press("N")
        self.see_selected("i64 retries;")
        self.search("} stats")
        self.see_selected("struct stats {")
        self.search("Next")
        self.see("Not found: Next")
        self.type("/next")
        self.press("Escape")
        self.see("h help")
        self.see_selected("struct stats {")

    def test_help_lists_what_the_manual_does(self):
        manual = (PROGRAMS / "../../man/dtprof-viewer.1").read_text().replace("\\-", "-")
        documented = set(re.findall(r"[^\s\",]+", " ".join(re.findall(r"(?m)^\.TP\n\.BR? (.*)", manual.partition(".SH KEYS")[2].partition(".SH")[0]))))
        listed = set()
        self.open("report", size=(80, 50))
        for view, key in (("table", "h"), ("members", "?"), ("sites", "F1"), ("code", "h")):
            before = self.see("Enter " + {"table": "open", "members": "sites", "sites": "code", "code": "follow"}[view])
            self.press(key)
            rows = self.see(f"Keys of the {view} view", "q quit\n").splitlines()
            listed.update(word for row in rows if re.match(r"[ >]\S", row) for word in row[1:20].split())
            self.press(key)
            self.see_exactly(before)
            self.press("Enter")
        self.assertEqual(listed, documented - {"f"})  # which only `top` has
        self.press("X")
        self.see("That key does nothing here")

    def test_summary_and_missing_files(self):
        self.data.map_range("/missing/libx.so", 0x1000, 0x1000)
        self.data.sample(0x1000, 200, period=1000)
        self.finish()
        self.open("report")
        self.see("50.0% no-binary: /missing/libx.so")
        self.press("Home", "a")
        self.see("No code to show (no-binary)")
        self.press("i")
        self.see("400 samples of cycles, 50.0% with a type", "50.00 200 no-binary", "/missing/libx.so")

    def test_printing_gives_the_text_output(self):
        self.open("report", "--type=conn", size=(40, 10))
        self.press("P", "P")
        self.see("Printed to dtprof-members-2.txt")
        text = self.dtprof("report", "--stdio", "--type=conn").stdout
        for number in (1, 2):
            self.assertEqual((self.folder / f"dtprof-members-{number}.txt").read_text(), text.partition("\n\n")[2])

    def test_the_screen_has_the_figures_of_the_text(self):
        for words, keys, margin in ((["report", "-n"], [], 9), (["report", "--type=conn", "--show-total-period"], [], 5),
                                    (["annotate", "walk", "-m", "global"], ["o"], 3)):
            self.open(*words, size=(140, 90))
            self.press(*keys, "C-l")
            lines = self.lines(*words, "--stdio")
            titles = next(line for line in lines if line.startswith("Percent"))
            rows = self.see(titles, "h help").partition("──")[0].splitlines()[1:]
            self.assertEqual(squeezed("\n".join(row[margin:] for row in rows)), lines[lines.index(titles):])

    def test_the_viewer_fills_and_uses_the_cache(self):
        def browse():
            self.open("report", "-v")
            self.press("Enter", "Enter", "Enter")
            self.see_selected("# conn.next")
            self.press("q")
            self.see("status 0")
            return self.capture("-J")

        def entries():
            return {path: (path.stat().st_ino, path.read_bytes()) for path in (self.folder / "cache").rglob("*") if path.is_file()}

        self.assertIn("3 analysed", browse())
        filled = entries()
        self.assertIn(" 0 analysed", self.dtprof("annotate", "walk", "-v").stderr)
        self.assertIn(" 0 analysed", browse())
        self.assertEqual(entries(), filled)


if __name__ == "__main__":
    main()
