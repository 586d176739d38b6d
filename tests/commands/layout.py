"""dtprof layout: what moves, what stays, and that the advice pays."""
import csv
import json
import re

from perfdata import PerfData
from support import PROGRAMS, CommandTest, main, needs


def offsets(proposal):
    return {member["name"]: member["offset"] for member in proposal["members"]}


def kept(proposal):
    return {member["name"]: member["kept"] for member in proposal["members"] if "kept" in member}


class Layout(CommandTest):
    def setUp(self):
        super().setUp()
        self.data = PerfData()
        self.program = self.data.map(self.compile("advised.c", "-shared", "-fPIC", "-fcf-protection=none"))

    def sample(self, *functions, count=50):
        for function in functions:
            self.data.sample(self.program.at(function), count)

    def contend(self, *turns):
        for _ in range(50):
            for thread, (function, address) in enumerate(turns, 1):
                self.data.sample(self.program.at(function), tid=thread, cpu=thread, address=address)

    def propose(self, *arguments):
        self.data.write(self.folder / "perf.data")
        self.text = " ".join(self.dtprof("layout", *arguments).stdout.split())
        return self.json("layout", *arguments)["types"][0]

    def test_holes_are_filled_with_one_move(self):
        self.sample("write_holes")
        proposal = self.propose("struct", "holes")
        self.assertEqual((proposal["size_before"], proposal["size_after"]), (32, 24))
        self.assertEqual([member["move"] for member in proposal["members"] if "move" in member], ["fills-hole"])
        self.assertIn("starts on a 64-byte cache line", self.text)
        self.assertIn("No speed-up has been measured", self.text)
        rows = csv.DictReader(self.dtprof("layout", "--csv").stdout.splitlines())
        self.assertEqual({row["member"]: int(row["offset"]) for row in rows}, offsets(proposal))

    def test_members_that_one_function_uses_share_a_line(self):
        self.sample("send_both", "receive_both")
        proposal = self.propose("two_uses")
        lines = {name: offset // 64 for name, offset in offsets(proposal).items()}
        self.assertEqual(lines["send_a"], lines["send_b"])
        self.assertEqual(lines["receive_a"], lines["receive_b"])
        self.assertEqual((proposal["hot_lines_before"], proposal["hot_lines_after"]), (4, 1))
        self.assertRegex(self.text, r"send_[ab]: used with send_[ab] in send_both")

    def test_a_member_that_hits_on_the_line_of_a_hot_one_is_hot(self):
        for line in self.dtprof("resolve", "--all", "--json", self.program.path).stdout.splitlines():
            answer = json.loads(line)
            if answer.get("type") == "struct sheltered":
                self.sample(int(answer["address"], 16), count=200 if answer["member"] == "right" else 2)
        members = self.propose("sheltered")["members"]
        self.assertEqual({member["name"] for member in members if member["hot"]}, {"right", "count"})

    def test_a_struct_that_is_only_reached_inside_another(self):
        self.sample("use_pool_item")
        proposal = self.propose("far_apart")
        self.assertEqual((proposal["hot_lines_before"], proposal["hot_lines_after"]), (2, 1))

    def test_a_member_that_is_reached_by_a_pointer_to_it_is_not_cold(self):
        self.sample("use_owner", "write_misses")
        proposal = self.propose("owner")
        self.assertEqual({offsets(proposal)[name] // 64 for name in ("head", "counter", "tail")},
                         {offsets(proposal)["head"] // 64})

    def test_nothing_to_gain_is_said(self):
        self.sample("write_misses")
        proposal = self.propose("counter")
        self.assertFalse(proposal["changed"])
        self.assertEqual(offsets(proposal), {"misses": 0, "hits": 8})
        self.assertIn("Nothing to gain", self.text)

    def test_a_first_struct_and_an_open_end_stay(self):
        self.sample("use_derived")
        proposal = self.propose("derived")
        self.assertTrue(proposal["changed"])
        self.assertEqual(kept(proposal), {"base": "cast", "tail": "open-end"})
        self.assertEqual([proposal["members"][end]["name"] for end in (0, -1)], ["base", "tail"])
        self.assertIn("Kept in place: base. A pointer to the struct may be cast", self.text)

    def test_a_common_header_stays(self):
        self.sample("use_table", "write_header")
        proposal = self.propose("table")
        self.assertEqual(offsets(proposal), {"tag": 0, "marks": 2, "size": 8, "cold": 16})
        self.assertEqual(kept(proposal), {"tag": "header", "marks": "header"})

    def test_members_that_were_parted_on_purpose_stay_apart(self):
        self.sample("use_aligned_apart", "use_padded_apart")
        self.assertFalse(self.propose("aligned_apart")["changed"])
        self.assertFalse(self.propose("padded_apart")["changed"])

    def test_keep(self):
        self.sample("use_far_apart")
        self.assertTrue(self.propose("far_apart")["changed"])
        self.assertIn("no data addresses", self.text)
        self.assertFalse(self.propose("far_apart", "--keep", "cold")["changed"])
        self.assertIn("'clod'", self.dtprof("layout", "far_apart", "--keep", "clod", status=1).stderr)

    def test_members_of_different_threads_are_not_brought_together(self):
        self.contend(("write_head", 0x1000), ("write_tail", 0x1080))
        self.assertFalse(self.propose("far_apart")["changed"])

    def test_contended_members_are_parted(self):
        self.contend(("write_received", 0x1000), ("write_sent", 0x1008))
        proposal = self.propose("stats")
        self.assertNotEqual(offsets(proposal)["received"] // 64, offsets(proposal)["sent"] // 64)
        self.assertEqual(proposal["size_after"], 128)
        self.assertIn("aligned(64)", proposal["declaration"])
        self.assertIn("other threads use", self.text)

    def test_contended_neighbours_get_a_line_each(self):
        self.contend(("write_misses", 0x1000), ("write_misses", 0x1010))
        self.assertEqual(self.propose("counter")["size_after"], 64)

    def test_a_layout_that_the_rules_cannot_reproduce_is_refused(self):
        self.sample("write_reserved", "write_either")
        proposal = self.propose("reserved")
        self.assertEqual(proposal["obstacle"], "unexplained")
        self.assertNotIn("declaration", proposal)
        self.assertIn("unnamed bit-field", self.text)
        self.assertEqual(self.propose("either")["obstacle"], "union")

    def test_types_are_ranked_by_gain_not_by_heat(self):
        self.sample("write_misses", count=500)
        self.sample("write_holes", count=60)
        self.sample("use_far_apart")
        self.propose()
        self.assertEqual([proposal["name"] for proposal in self.json("layout")["types"]],
                         ["struct far_apart", "struct holes"])
        self.assertRegex(self.text, r"2 -> 1 50% struct far_apart .* 32 -> 24 1 100% struct holes")
        self.assertEqual(self.dtprof("layout", "-j1").stdout, self.dtprof("layout", "-j4").stdout)

    def test_the_recorded_line_size_counts(self):
        self.data.line_size = 256
        self.sample("use_far_apart")
        self.assertFalse(self.propose("far_apart")["changed"])

    def test_an_unknown_type_is_an_error(self):
        self.sample("write_holes")
        self.propose()
        self.assertIn("holes", self.dtprof("layout", "hoels", status=1).stderr)

    def test_no_verdict_where_nothing_was_examined(self):
        self.program = self.data.map(self.compile("advised.c", "-shared", "-fPIC", "-g0", output="bare"))
        self.sample("write_holes")
        self.data.write(self.folder / "perf.data")
        text = self.dtprof("layout").stdout
        self.assertIn("No struct was examined", text)
        self.assertNotIn("Nothing to gain", text)

    @needs("g++")
    def test_members_with_no_unique_address(self):
        flags = "-std=c++20", "-shared", "-fPIC", "-fcf-protection=none"
        self.program = self.data.map(self.compile("overlaid.cc", *flags, compiler="g++", output="overlaid"))
        self.sample("get_count", "get_total")
        for name, before, after in ("Table", 24, 16), ("Reader", 40, 24):
            proposal = self.propose(name)
            self.assertEqual((proposal["size_before"], proposal["size_after"]), (before, after))
            checks = [f"static_assert(__builtin_offsetof({name}, {member}) == {offset});"
                      for member, offset in offsets(proposal).items()]
            (self.folder / "pasted.cc").write_text("\n".join([
                "struct Hash {}; struct Equal {}; struct Cursor { Cursor(); long position; char state; };",
                proposal["declaration"], f"static_assert(sizeof({name}) == {after});", *checks]))
            self.tool("g++", "-std=c++20", "-fsyntax-only", "pasted.cc")


class Pasted(CommandTest):
    def record(self, source, name):
        self.dtprof("record", "--simulate", "-o", name + ".data", "--", self.compile(source, output=name), 600000)

    @needs("valgrind")
    def test_the_declaration_saves_most_of_the_misses(self):
        self.record("layout.c", "before")
        proposal = self.json("layout", "-i", "before.data", "entry")["types"][0]
        self.assertEqual(len({offsets(proposal)[name] // 64 for name in ("key", "next", "flags", "hits")}), 1)
        self.assertLessEqual(proposal["size_after"], proposal["size_before"])
        self.assertEqual({member["name"] for member in proposal["members"] if member.get("move") == "hot"},
                         {"next", "flags", "hits"})

        definition = re.compile(r"^struct entry \{$.*?^\};$", re.MULTILINE | re.DOTALL)
        printed = definition.search(self.dtprof("layout", "-i", "before.data", "entry").stdout).group()
        (self.folder / "after.c").write_text(definition.sub(printed, (PROGRAMS / "layout.c").read_text()))
        self.record(self.folder / "after.c", "after")
        difference = self.json("diff", "--event", "D1mr,D1mw", "before.data", "after.data")
        entry = next(entry for entry in difference["types"] if entry["name"] == "struct entry")
        self.assertLess(sum(entry["new"]["samples"]), 0.4 * sum(entry["old"]["samples"]))


if __name__ == "__main__":
    main()
