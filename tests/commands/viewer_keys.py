"""The keys of the members view and of the code view."""
from screen import ScreenTest
from support import main, needs


@needs("tmux")
class Members(ScreenTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()
        self.first = self.open("report", "--type=conn")

    def test_one_row_folds(self):
        self.press("Down", "Down", "Down", "e")
        self.see_selected("16 16 i64 idle[2];")
        self.search("received")
        self.press("e")
        self.see_selected("36.84 30 40 64 16 struct stats stats;")
        self.press("+")
        self.see("struct stats {", "i64 received;")
        self.press("Home", "e")
        self.see("Nothing to fold or unfold here")

    def test_all_rows_fold(self):
        self.press("E")
        self.see("i64 backoff;", "i64 sent;")
        self.press("E")
        self.see("5 members with no hits", "+ 36.84 30 40 64 16 struct stats stats;", without="i64 sent;")
        self.press("E", "C-l")
        self.see_exactly(self.first)

    def test_search_unfolds_only_the_way_to_a_match(self):
        self.press("E", "E")
        self.search("received")
        self.see_selected("72 8 i64 received;")
        self.see("5 members with no hits")

    def test_order(self):
        self.press("Down", "s")
        self.see("struct conn *next;\n██▉ 36.84", "} stats;\n▉ > 10.53 20 . 8 4 int fd;", without="hole")
        self.press("s", "Home")
        self.see_exactly(self.first)

    def test_cold_members_hide(self):
        self.press("z")
        self.see("int fd;\n██▉ 36.84", "i64 sent;\n} stats;\n──")
        self.press("z", "C-l")
        self.see_exactly(self.first)

    def test_the_map_hides(self):
        self.press("b")
        self.see("struct peer *peer;\nh help")
        self.press("b")
        self.see_exactly(self.first)

    def test_straight_to_the_code(self):
        self.press("End", "a")
        self.see("No sample touches this")
        self.press("H", "a")
        self.see_selected("# conn.next")


@needs("tmux")
class Code(ScreenTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()

    def go_to(self, address):
        self.press("o", "Home")
        self.search(f"  {address:x}  ")
        self.see_selected(f"{address:x} ")

    def test_hottest_lines(self):
        self.open("annotate", "walk")
        for key, row in (("Tab", "25.00"), ("Tab", "12.50"), ("Tab", "62.50"), ("BTab", "12.50"), ("H", "62.50")):
            self.press(key)
            self.see_selected(row)

    def test_parts_hide_and_show(self):
        first = self.open("annotate", "walk", size=(80, 70))
        for key, seen, gone in (("s", "# conn.fd", "conn->fd"), ("k", "\nif (conn->fd < 0)", "walk.c:40 "),
                                ("T", "conn->fd", "conn.fd"), ("j", "conn.fd", "↓"), ("o", "Address", "Offset")):
            self.press(key)
            self.see(seen, without=gone)
            self.see_selected("62.50")
            self.press(key, "C-l")
            self.see_exactly(first)

    def test_a_jump_has_an_arrow_and_is_followed(self):
        source, target = self.jumps()[0]
        self.open("annotate", "walk", size=(80, 70))
        self.go_to(source)
        before = self.see("┌─>", "│", "└→")
        self.assertIn(f" {target:x} ", next(line for line in before.splitlines() if line.startswith("└→")))
        self.press("Enter")
        self.assertIn(f"{target:x}", self.see_selected(f" {target:x} ").split()[:2])
        self.press("Left")
        self.see_exactly(before)

    def test_a_call_leads_to_code_and_a_type_with_no_samples(self):
        self.open("annotate", "walk")
        self.search("<weigh>")
        self.see_selected("<weigh>")
        self.press("y")
        self.see("No type (")
        self.press("Enter")
        self.see("weigh (program) 0.00% of 200 samples")
        self.search("peer.weight")
        self.press("Enter")
        self.see_selected("32 8 i64 weight;")
        self.see("struct peer", "40 bytes")
        self.press("Left", "Left")
        self.see_selected("<weigh>")

    def test_cold_code_folds(self):
        self.start()
        self.data.sample(self.image.at("walk"))
        self.finish()
        self.open("annotate", "walk")
        for key in ("e", "Enter"):
            self.press("z", "End")
            self.see_selected("instructions with no hits")
            self.press(key)
            self.see("conn.fd", without="with no hits")
            self.press("Left", "Enter", "z")

    def test_cycles(self):
        self.open("annotate", "walk")
        self.press("c")
        self.see("No cycles were recorded here")
        code = [self.image.at(address) for address, _ in self.listing("walk")]
        self.data.sample(code[0], branches=[(code[3], code[0], 6), (code[3], code[0], 10), (self.image.at("main"), code[0], 0)])
        self.finish()
        self.open("report")
        self.press("a", "Home")
        self.see("Percent IPC Cycles Offset", "0.50 8 ")
        self.press("c")
        self.see("Percent IPC Cycles Min Max Offset", "0.50 8 6 10 ")

    @needs("aarch64-linux-gnu-gcc")
    def test_arm64(self):
        self.build(compiler="aarch64-linux-gnu-gcc")
        self.record()
        self.open("report", "--type=conn")
        self.press("Tab", "Enter", "Enter")
        self.assertRegex(self.see_selected("# conn.stats.sent"), r"^25.00 \w+ str x1, ")
        self.search("bl <weigh>")
        self.press("Enter")
        self.see("weigh (program)", "# peer.weight")


if __name__ == "__main__":
    main()
