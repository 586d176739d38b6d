"""A type that is asked for by name: its typedefs, its hits inside others, and the mark of a guess."""
import csv
import gzip
import json

from members import MembersTest
from support import main


class NestedTest(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()

    def build(self, *flags):
        self.program = self.compile("nested.c", "-fcf-protection=none", *flags)
        self.find_accesses()


class Named(NestedTest):
    def setUp(self):
        super().setUp()
        self.record(get_id=10, get_entry_price=60, get_shelf_price=30, get_height=5)

    def test_hits_inside_other_types_are_included(self):
        product, = self.json("report", "--type=product_s")["types"]
        self.assertEqual([(member["name"], member["offset"], member["samples"]) for member in product["members"][:2]],
                         [("id", 0, [10]), ("price", 8, [90])])
        self.assertEqual([(host["type"], host["member"], host["samples"]) for host in product["inside"]],
                         [("struct entry", "product", [60]), ("struct shelf", "entries[].product", [30])])
        note = "60.0% in struct entry (product), 30.0% in struct shelf (entries[].product)"
        self.assertIn(note, " ".join(self.lines("report", "--type=product_s")))
        self.assertIn(note, self.dtprof("report", "--type=product_s", "--html=-").stdout)
        profile = gzip.decompress(self.dtprof("report", "--type=product_s", "--pprof=-", text=False).stdout)
        self.assertIn(b"struct product_s.price", profile)

    def test_with_no_name_each_sample_counts_once(self):
        self.assertEqual({each["name"]: each["samples"] for each in self.json("report", "--type")["types"]},
                         {"struct entry": [60], "struct shelf": [35], "struct product_s": [10]})

    def test_a_type_that_is_only_hit_inside_another(self):
        self.assertEqual(self.json("report", "--type=size")["types"][0]["members"][1]["samples"], [5])
        self.assertIn("struct size", self.dtprof("report", "--type=sise", status=1).stderr)

    def test_the_gate_sees_growth_inside_another_type(self):
        self.record("new", get_id=10, get_entry_price=600)
        self.assertIn("product_s: cycles grew",
                      self.dtprof("diff", "perf.data", "new", "--type=product", "--fail-above=5", status=1).stderr)

    def test_a_run_of_bit_fields_has_its_own_row(self):
        self.record(reset_flags=4)
        lines = self.lines("report", "--type=flags")
        self.assertIn("100.00 . 4 8 1 /* no one member: open|dirty */", lines)
        self.assertRegex(" ".join(lines), r"dirty ?: ?4; /\* \+4 shared with its neighbours")

    def test_typedefs(self):
        for flags in [], ["-flto"]:
            self.build(*flags)
            self.record(get_id=1)
            for command in ["report", "--type=product"], ["report", "--type=product_handle"], ["layout", "product"]:
                with self.subTest(flags=flags, command=command):
                    self.assertEqual([each["name"] for each in self.json(*command)["types"]], ["struct product_s"])


class Guessed(NestedTest):
    def setUp(self):
        super().setUp()
        answers = map(json.loads, self.dtprof("resolve", "--all", "--json", self.program).stdout.splitlines())
        self.guess, = (answer for answer in answers if answer.get("member") == "capacity")
        self.start()
        self.data.sample(self.image.at(int(self.guess["address"], 16)), 3)
        self.hit("get_height", 7)
        self.finish()

    def marked(self, *arguments):
        return [line for line in self.lines(*arguments) if "guessed]" in line]

    def test_text(self):
        self.assertRegex(self.marked("resolve", self.program, self.guess["address"])[0], r"capacity .*\[guessed\]$")
        self.assertEqual(self.marked("report", "--type"), ["30.00 3 . 8 8 long int capacity; [guessed]"])
        self.assertEqual(self.marked("report", "-s", "type"), ["100.00 struct shelf [3 of 10 guessed]"])
        self.assertEqual(self.marked("report", "-s", "sym"), [])
        self.assertIn("(capacity) [guessed]", self.dtprof("annotate", "get_through_cast").stdout)
        self.assertIn("[3 of 10 guessed]", self.dtprof("layout", "shelf").stdout)
        self.assertRegex(self.marked("diff", "perf.data", "perf.data")[-1], r"capacity \[guessed\]$")
        self.assertIn("capacity;  [guessed]", self.dtprof("report", "--html=-").stdout)

    def test_data(self):
        self.assertIs(self.guess["guessed"], True)
        members = self.json("report", "--type")["types"][0]["members"]
        self.assertEqual([(each["name"], each["guessed_samples"]) for each in members if each.get("guessed")],
                         [("capacity", [3])])
        rows = self.json("report", "-s", "typeoff")["rows"]
        self.assertEqual([row["member"] for row in rows if row.get("guessed")], ["capacity"])
        code = self.json("annotate", "get_through_cast")["functions"][0]["instructions"]
        self.assertIn("capacity", [each["member"] for each in code if each.get("guessed")])
        for command in ["report", "--type"], ["annotate"]:
            lines = csv.DictReader(self.dtprof(*command, "--csv").stdout.splitlines())
            self.assertEqual({line["member"]: line["guessed"] for line in lines}, {"size.height": "0", "capacity": "3"})
        self.assertIn(b"guessed", gzip.decompress(self.dtprof("report", "--pprof=-", text=False).stdout))


main()
