"""`dtprof report`: the type view, tables, filters and problems."""
import csv
import shutil

from members import MembersTest
from perfdata import KERNEL, PID, PerfData
from support import main, needs

USUAL = dict(get_next=50, set_sent=30, get_price=15, twice=5)


def members_of(parent):
    return {member["name"]: member for member in parent["members"]}


class TypeView(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()

    def test_layout_has_hits_holes_lines_and_folds(self):
        self.record(**USUAL)
        self.assertEqual(self.lines("report", "--type=conn"), [
            "100 samples of cycles, 95.0% with a type",
            "struct conn (program) 136 bytes, 3 cache lines 80.0% of 100 samples of cycles",
            "Percent Read Write Offset Size Member",
            "62.50 50 . 0 8 struct conn *next;",
            "0.00 . . 8 4 int fd;",
            "12 4 /* hole */",
            "16 48 /* 5 members with no hits */",
            "/* --- cache line 1 --- */",
            "37.50 . 30 64 16 struct stats {",
            "37.50 . 30 64 8 long int sent;",
            "0.00 . . 72 8 long int received;",
            "} stats;",
            "80 49 /* 4 members with no hits */",
            "128 /* --- cache line 2 --- */",
            "129 7 /* padding */",
        ])

    def test_every_sample_is_counted_once(self):
        self.record(period=7, **USUAL)
        report = self.json("report", "--type")
        self.assertEqual(report["events"], [{"name": "cycles", "samples": 100, "period": 700}])
        self.assertEqual([(kind["name"], kind["samples"]) for kind in report["types"]],
                         [("struct conn", [80]), ("struct order", [15])])
        self.assertEqual(report["other"], [{"reason": "not-memory", "samples": [5], "period": [35]}])
        stats = members_of(report["types"][0])["stats"]
        self.assertEqual([stats[key] for key in ("type", "offset", "size", "reads", "writes")],
                         ["struct stats", 64, 16, [0], [30]])
        self.assertEqual(members_of(stats)["sent"]["period"], [210])

    def test_anonymous_levels_and_arrays(self):
        self.record(get_ratio=3, get_value=2)
        members = members_of(self.json("report", "--type")["types"][0])
        self.assertEqual((members["ratio"]["samples"], members["cookie"]["samples"]), ([3], [0]))
        self.assertEqual(members_of(members["entries"])["value"]["samples"], [2])
        self.assertEqual(self.rows("typeoff"),
                         {"struct conn +0x50 (ratio)": 3, "struct conn +0x5c (entries[].value)": 2})

    def test_wide_access_covers_members_and_counts_once(self):
        self.record(clear_pair=9)
        pair = self.json("report", "--type")["types"][0]
        self.assertEqual(pair["samples"], [9])
        self.assertEqual([members_of(pair)["second"][key] for key in ("samples", "covered")], [[0], [9]])
        self.assertIn("0.00 . . 8 8 long int second; /* +9 in wider accesses */", self.lines("report", "--type"))

    def test_scalar_says_where_it_came_from(self):
        self.record(get_count=4)
        self.assertIn("100.00 int (*conn.counter)", self.lines("report"))
        scalar = self.json("report", "--type")["types"][0]
        self.assertEqual((scalar["name"], scalar["var"], scalar["members"]), ("int", "*conn.counter", []))
        self.assertEqual(self.rows("var"), {"*conn.counter": 4})
        self.assertEqual(self.lines("report", "--type")[-1], "100.00 4 . 0 4 *conn.counter /* in get_count */")

    def test_several_types_start_with_an_overview(self):
        self.record(get_next=40, set_sent=10, get_value=1, get_price=25, get_count=14, clear_pair=10)
        self.assertEqual(self.lines("report", "--type")[2:6], [
            "51.00 struct conn next 78%, stats.sent 20%", "25.00 struct order price 100%",
            "14.00 int (*conn.counter) in get_count 100%", "10.00 struct pair first 100%"])

    def test_an_access_that_fits_several_arms_names_them(self):
        self.record(get_limit=3)
        self.assertIn("100.00 3 . 16 8 /* no one arm: range.last, usage.limit */", self.lines("report", "--type"))

    @needs("g++")
    def test_a_member_is_declared_as_within_its_class(self):
        (self.folder / "scoped.cc").write_text("""namespace net { struct peer { typedef long count; count sent; }; }
            extern "C" long get_sent(net::peer *peer) { return peer->sent; } int main() {}""")
        self.program = self.compile(self.folder / "scoped.cc", compiler="g++")
        self.find_accesses()
        self.record(get_sent=1)
        self.assertEqual(self.lines("report", "--type=peer")[-1], "100.00 1 . 0 8 count sent;")

    def test_members_can_be_unfolded_hidden_and_sorted(self):
        self.record(get_next=1, set_sent=3)
        self.assertIn("0.00 . . 88 4 int key;", self.lines("report", "--type", "--unfold"))
        self.assertEqual([line.split()[-1] for line in self.lines("report", "--hide-cold", "--by-heat")[3:]],
                         ["{", "sent;", "stats;", "*next;"])

    def test_a_type_answers_to_the_ways_that_users_write_it(self):
        self.record(**USUAL)
        expected = self.dtprof("report", "--type=struct order").stdout
        self.assertNotIn("conn", expected)
        for words in (["order"], ["struct", "order"], ["ORDER"]):
            self.assertEqual(self.dtprof("report", "--type", *words).stdout, expected)

    def test_unknown_type_gets_the_nearest_names(self):
        self.record(**USUAL)
        done = self.dtprof("report", "--type=ordre", status=1)
        self.assertEqual(done.stdout, "")
        self.assertIn("nearest names are: struct order\n", done.stderr)

    def test_only_text_leaves_out_small_types_by_default(self):
        self.record(get_next=2000, get_price=1)
        self.assertIn("Not shown: 1 type under 0.1%", self.dtprof("report", "--type").stdout)
        self.assertIn("struct order", self.dtprof("report", "--type", "--percent-limit=0").stdout)
        self.assertEqual(len(self.json("report", "--type")["types"]), 2)

    def test_equal_types_merge_across_binaries_and_others_do_not(self):
        self.start()
        self.hit("get_next", 2)
        self.hit("get_price", 3)
        self.build("-DREORDERED", output="other")
        self.image = self.data.map(self.program)
        self.hit("get_next", 4)
        self.hit("get_price", 1)
        self.finish()
        self.assertEqual([(kind["name"], kind["size"], kind["samples"]) for kind in self.json("report", "--type")["types"]],
                         [("struct conn", 136, [6]), ("struct order", 16, [3]), ("struct order", 136, [1])])

    def test_output_is_the_same_whatever_the_cache_and_the_threads(self):
        self.record("part.data", get_price=1)
        self.record(**dict.fromkeys(self.accesses, 1))
        for view in (["--type"], ["--type", "--json"], ["-s", "type,typeoff,symoff,srcline"]):
            expected = self.dtprof("report", *view, "--no-cache", "-j1").stdout
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
            self.dtprof("report", "-i", "part.data")
            for threads in ("8", "2"):
                self.assertEqual(self.dtprof("report", *view, "-j", threads).stdout, expected)

    def test_csv_adds_up(self):
        self.record(**USUAL)
        lines = csv.DictReader(self.dtprof("report", "--type", "--csv").stdout.splitlines())
        self.assertEqual([(line["type"], line["member"], line["offset"], line["samples"]) for line in lines], [
            ("struct conn", "next", "0", "50"), ("struct conn", "stats.sent", "64", "30"),
            ("struct order", "price", "8", "15"), ("(not-memory)", "", "", "5")])


class Tables(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()

    def test_default_is_by_type(self):
        self.record(**USUAL)
        self.assertEqual(self.lines("report", "-n")[1:], [
            "Percent Samples Data type", "80.00 80 struct conn", "15.00 15 struct order", "5.00 5 (not-memory)"])

    def test_keys_of_a_site(self):
        self.record(get_next=2, set_sent=1)
        self.assertEqual(self.rows("typecln"), {"struct conn: cache-line 0": 2, "struct conn: cache-line 1": 1})
        self.assertEqual(self.rows("dso,sym,symoff"),
                         {("program", "get_next", "get_next+0x0"): 2, ("program", "set_sent", "set_sent+0x0"): 1})
        self.assertRegex(" ".join(self.rows("srcline")), r"^members\.c:\d+ members\.c:\d+$")
        row = self.json("report", "-s", "type,typeoff")["rows"][1]
        self.assertEqual((row["type"], row["member"], row["offset"]), ("struct conn", "stats.sent", 64))
        line = next(csv.DictReader(self.dtprof("report", "-s", "sym,typeoff", "--csv").stdout.splitlines()))
        self.assertEqual((line["sym"], line["member"], line["samples"]), ("get_next", "next", "2"))

    def test_hierarchy_and_limit(self):
        self.record(**USUAL)
        self.assertEqual(self.dtprof("report", "-s", "type,sym", "-H", "--percent-limit=20").stdout.splitlines()[2:], [
            " Percent  Data type / Symbol", "   80.00  struct conn", "   50.00      get_next", "   30.00      set_sent"])
        self.assertEqual(self.lines("report", "-H")[-3:], ["15.00 struct order", "15.00 struct order +0x8 (price)",
                                                           "5.00 (not-memory)"])
        top = self.json("report", "-s", "type,sym", "-H")["rows"][0]
        self.assertEqual([(row["type"], row["sym"]) for row in top["rows"]],
                         [("struct conn", "get_next"), ("struct conn", "set_sent")])

    def test_contexts_and_filters(self):
        self.start()
        self.data.fork(PID, tid=7)
        self.data.comm("helper", tid=7)
        self.hit("get_next", 3, cpu=1)
        self.hit("get_price", 2, tid=7, cpu=5)
        self.finish()
        self.assertEqual(self.rows("comm,pid,tid,cpu"),
                         {("workload", str(PID), str(PID), "1"): 3, ("helper", str(PID), "7", "5"): 2})
        for words in (["--comms=nobody, helper"], ["--tid=7"], ["-C", "0,4-6"], ["--symbols", "get_price"],
                      ["--pid", PID, "--dsos=program", "-C5"]):
            self.assertEqual(self.rows("type", *words), {"struct order": 2}, words)
        self.assertIn("2 samples of cycles (filtered from 5)", self.dtprof("report", "--tid=7").stdout)
        self.assertIn("passes the filters", self.dtprof("report", "--dsos=prog", status=1).stderr)

    def test_late_samples_move_by_default(self):
        self.start("cpu-clock")
        self.hit("touch_two", 5, exact=False)
        self.hit("touch_two", 2)
        self.hit("get_next", 1, exact=False)
        self.finish()
        received, fd = "struct conn +0x48 (stats.received)", "struct conn +0x8 (fd)"
        self.assertEqual(self.rows("typeoff"), {received: 5, fd: 2, "(call-wait)": 1})
        self.assertEqual(self.rows("typeoff", "--skid=none"), {fd: 7, "struct conn +0x0 (next)": 1})
        self.assertEqual(self.rows("typeoff", "--skid=previous"), {received: 7, "(call-wait)": 1})

    def test_a_timer_held_back_by_a_paravirtual_kernel_blames_no_member(self):
        self.program = self.compile("paravirt.c", "-fno-pie", "-no-pie", "-mcmodel=kernel", "-nostdlib",
                                    "-Wl,-e,main,-Ttext-segment=0xffffffff81000000")
        self.find_accesses()
        self.data = PerfData("cpu-clock")
        self.image = self.data.map_kernel(self.program, anchor="main")
        self.hit("unlock", 3, exact=False, mode=KERNEL)
        self.hit("lock", 2, exact=False, mode=KERNEL)
        self.finish()
        self.assertEqual(self.rows("type", "-k", self.program, "--skid=none"), {"(interrupts-off)": 3, "int": 2})

    def test_type_stat(self):
        self.record(get_next=6, get_count=3, twice=1)
        self.assertEqual([line.split()[:3] for line in self.lines("report", "--type-stat")[2:]], [
            ["90.00", "9", "typed"], ["60.00", "6", "member"], ["30.00", "3", "scalar"], ["10.00", "1", "not-memory"]])
        self.assertEqual(self.json("report", "--type-stat")["type_stat"]["member"]["samples"], [6])

    def test_address_list(self):
        (self.folder / "list").write_text(f"{self.accesses['set_sent'][0]:#x} 12\n")
        self.assertEqual(self.rows("type", "-i", "list", "--binary", self.program, "--skid=none"), {"struct conn": 12})

    def test_wrong_usage(self):
        for words, complaint in ((["-s", "typo"], "not a sort key"), (["--skid=far"], "auto|none|previous"),
                                 (["-C", "3-1"], "ranges"), (["--json", "--csv"], "exclude"), (["-j"], "needs a value"),
                                 (["--percent-limit=-1"], "percentage"), (["--nope"], "--nope"), (["x.data"], "-i"),
                                 (["--type", "-s", "sym"], "choose one")):
            self.assertIn(complaint, self.dtprof("report", *words, status=2).stderr)
        self.assertIn("perf.data", self.dtprof("report", status=1).stderr)


class Problems(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.start(identify="mmap")
        self.hit("get_next", 4)
        self.finish()

    def assert_problem(self, reason):
        self.assertRegex(self.dtprof("report", "--type").stdout, rf"100\.0% {reason}: .*{self.program}")
        report = self.json("report", "--type")
        self.assertEqual(report["types"], [])
        self.assertEqual([(found["reason"], found["dso"], found["samples"]) for found in report["problems"]],
                         [(reason, "program", [4])])

    def test_missing(self):
        self.program.unlink()
        self.assert_problem("no-binary")

    def test_a_trifle_is_only_counted_in_text(self):
        self.data.map_range("/opt/absent", 0x1000, 0x1000)
        self.data.sample(0x1000)
        self.hit("get_next", period=100_000)
        self.finish()
        self.assertIn("Not shown: 1 problem with files", self.lines("report")[-1])
        self.assertEqual([found["dso"] for found in self.json("report")["problems"]], ["absent"])

    def test_rebuilt(self):
        self.build("-DREORDERED")
        self.assert_problem("changed-binary")

    def test_a_stripped_file_is_named_once(self):
        self.build("-Wl,--export-dynamic-symbol=get_next", output="exporting")
        self.start(identify="mmap")
        self.hit("get_next", 3)
        self.hit("get_price", 1)
        self.finish()
        self.tool("strip", self.program)
        report = self.json("report", "--type")
        self.assertEqual([found["reason"] for found in report["other"]], ["no-debuginfo", "no-symbol"])
        self.assertEqual([(found["reason"], found["samples"]) for found in report["problems"]], [("no-debuginfo", [4])])
        self.assertIn("perf.data: 100.0% no-debuginfo", self.dtprof("diff", "perf.data", "perf.data").stderr)

    def test_stripped_of_debug_information(self):
        self.tool("strip", "-g", self.program)
        self.assert_problem("no-debuginfo")


main()
