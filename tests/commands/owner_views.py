"""The way from an owner to its accesses, in each view."""
import csv
import re
import subprocess

from screen import ScreenTest
from support import main, needs
from walk import squeezed

QUEUE, LEDGER, LOCK_OFFSET = 0x10000, 0x20000, 128


class OwnerTest(ScreenTest):
    def setUp(self):
        super().setUp()
        self.program = self.compile("owner_views.c", "-fcf-protection=none")
        self.start()

    def return_address(self, function):
        listing = self.tool("objdump", "--no-show-raw-insn", f"--disassemble={function}", self.program)
        return int(re.search(r"\tcall .*\n *(\w+):", listing)[1], 16)

    def store(self, function, *callers, count=1, **fields):
        """Samples the store that a function starts with. The innermost caller comes first."""
        if callers:
            fields["callers"] = [self.image.at(self.return_address(caller)) for caller in callers]
        self.data.sample(self.image.at(function), count, **fields)

    def record(self):
        self.store("take", "enqueue", count=60)
        self.store("sign", "dequeue", count=10)
        self.store("take", "relay", "post", count=30)
        self.finish()


class Reports(OwnerTest):
    def test_the_key_caller(self):
        self.store("take", count=5)
        self.record()
        rows = self.json("report", "-s", "type,caller,sym")["rows"]
        self.assertEqual([(row["type"], row["caller"], row["sym"], *row["samples"]) for row in rows],
                         [("struct queue", "enqueue", "take", 60), ("struct ledger", "post", "take", 30),
                          ("struct queue", "dequeue", "sign", 10), ("struct spinlock", "take", "take", 5)])

    def test_each_lock_that_is_a_variable_has_a_row(self):
        self.store("take", "lock_bucket", count=7)
        self.store("take", "lock_log", count=3)
        self.record()
        lines = squeezed(self.dtprof("report").stdout)
        self.assertEqual(lines[-2:], ["6.36 struct spinlock (bucket_locks[])", "2.73 struct spinlock (log_lock)"])
        self.assertEqual([type_["samples"] for type_ in self.json("report", "--type=log_lock")["types"]], [[3]])
        self.assertEqual([type_["samples"] for type_ in self.json("report", "--type=spinlock")["types"]], [[110]])
        self.assertIn("struct spinlock +0x0 (word) in log_lock", self.dtprof("annotate", "lock_log").stdout)

    @needs("go")
    def test_pprof_has_the_calls_between_member_and_access(self):
        self.record()
        self.dtprof("report", "--pprof", "types.pb.gz")
        traces = self.tool("go", "tool", "pprof", "-traces", "types.pb.gz", stderr=subprocess.STDOUT)
        self.assertRegex(traces, r"30 +take\n +relay\n +post\n +struct ledger\.lock\.word\n +struct ledger\n")

    def test_a_page_lists_the_call(self):
        self.record()
        self.dtprof("report", "--html", "page.html")
        self.assertRegex((self.folder / "page.html").read_text(), r"post\+0x\w+ &#62; relay &#62; take")

    def test_general_code_with_no_callers_gets_one_line(self):
        self.store("take", count=20)
        self.data.sample(self.image.at("main"), 80)
        self.finish()
        self.assertRegex(self.dtprof("report").stdout, r"\n20\.0% is in general code; `dtprof record`.*\n\n")
        self.assertNotIn("general code", self.dtprof("report", "--no-owners").stdout)

    def test_no_line_for_little_general_code(self):
        self.store("take", count=5)
        self.data.sample(self.image.at(self.return_address("enqueue")), 95)
        self.finish()
        self.assertNotIn("general code", self.dtprof("report").stdout)

    def test_no_line_where_callers_were_recorded(self):
        self.store("take", count=900)
        self.record()
        self.assertNotIn("general code", self.dtprof("report").stdout)


class Annotate(OwnerTest):
    def test_a_function_with_samples_only_under_its_call(self):
        self.record()
        lines = squeezed(self.dtprof("annotate", "post", "--hide-cold").stdout)
        self.assertIn("post (program) 0.00% of 100 samples of cycles, 30.0% in callees", lines)
        row = lines.index("100.00 > relay > take # data-type: struct ledger +0x80 (lock.word)")
        self.assertRegex(lines[row - 1], r"call .*<relay>")

    def test_a_function_that_only_passes_the_pointer_on(self):
        self.record()
        self.assertIn("100.00 > take # data-type: struct ledger +0x80 (lock.word)",
                      squeezed(self.dtprof("annotate", "relay").stdout))
        self.assertNotIn("relay", [function["name"] for function in self.json("annotate")["functions"]])

    def test_own_and_owned_samples_share_the_percentages(self):
        self.data.sample(self.image.at(self.return_address("enqueue")), 20)
        self.record()
        text = self.dtprof("annotate", "enqueue").stdout
        self.assertRegex(text, r"75\.00 +> take .*lock\.word")
        self.assertRegex(text, r"25\.00 .*\(length\)")

    def test_the_access_keeps_its_samples(self):
        self.record()
        self.assertRegex(self.dtprof("annotate", "take").stdout, r"100\.00 .*struct spinlock.*\[90 with an owner\]")

    def test_json_and_csv_count_each_sample_once(self):
        self.record()
        functions = {function["name"]: function for function in self.json("annotate")["functions"]}
        self.assertEqual(sum(function["samples"][0] for function in functions.values()), 100)
        (owned,), = (row["owned"] for row in functions["post"]["instructions"] if "owned" in row)
        self.assertEqual((owned["type"], owned["member"], owned["function"], owned["samples"]),
                         ("struct ledger", "lock.word", "take", [30]))
        self.assertEqual([call["function"] for call in owned["calls"]], ["post", "relay"])
        rows = csv.DictReader(self.dtprof("annotate", "--csv").stdout.splitlines())
        self.assertEqual(sorted((row["function"], row["caller"], row["samples"]) for row in rows),
                         [("sign", "dequeue", "10"), ("take", "enqueue", "60"), ("take", "post", "30")])


class Advice(OwnerTest):
    def contend(self, *turns):
        for _ in range(50):
            for thread, (address, *chain) in enumerate(turns, 1):
                self.store(*chain, tid=thread, cpu=thread, address=address)
        self.finish()

    def test_a_lock_is_one_member_with_the_functions_that_take_it(self):
        self.contend((QUEUE + LOCK_OFFSET, "take", "enqueue"), (QUEUE + LOCK_OFFSET + 4, "sign", "dequeue"),
                     (LEDGER + LOCK_OFFSET, "take", "relay", "post"))
        finding, = self.json("sharing")["findings"]
        self.assertEqual((finding["kind"], finding["type"], finding["members"]), ("true", "struct queue", ["lock"]))
        party, = finding["parties"]
        self.assertEqual(party["offset"], LOCK_OFFSET)
        self.assertEqual({caller["function"] for caller in party["callers"]}, {"enqueue", "dequeue"})
        self.assertEqual({(site["calls"][0]["function"], site["function"]) for site in party["sites"]},
                         {("enqueue", "take"), ("dequeue", "sign")})
        text = self.dtprof("sharing").stdout
        self.assertRegex(text, r"from enqueue  owner_views\.c:\d+ > take\n")
        self.assertIn("The threads take the same lock", text)

    def test_a_sample_counts_once_for_its_lock(self):
        self.contend((QUEUE + LOCK_OFFSET, "take", "enqueue"), (QUEUE + LOCK_OFFSET, "take", "enqueue"),
                     (QUEUE + LOCK_OFFSET + 4, "sign", "dequeue"))
        finding, = self.json("sharing")["findings"]
        self.assertTrue(90 < finding["percent"] <= 100, finding["percent"])

    def test_a_hot_lock_joins_what_it_guards(self):
        self.record()
        proposal, = self.json("layout", "queue")["types"]
        lines = {member["name"]: member["offset"] // 64 for member in proposal["members"]}
        self.assertEqual(lines["lock"], lines["length"])
        self.assertEqual((proposal["hot_lines_before"], proposal["hot_lines_after"]), (2, 1))


@needs("tmux")
class Viewer(OwnerTest):
    def test_a_site_opens_at_the_call_and_a_key_shows_the_access(self):
        self.record()
        self.open("report", "--type=ledger")
        self.press("Enter")
        self.see("> relay > take", "relay(&ledger->lock);", "A goes to the access: take+0x0")
        self.press("A")
        self.see("take (program)", "lock->word = 1;")
        self.press("Left", "Enter")
        self.see("post (program)", "100.00", "> relay > take # ledger.lock.word")
        self.press("Down", "y")
        self.see("struct ledger (program)")
        self.press("Left", "Enter")
        self.see("take (program)")

    def test_a_caller_opens_its_code(self):
        self.record()
        self.open("report", "-s", "caller")
        self.see("Hottest site: take+0x0 (program), for enqueue")
        self.press("Enter")
        self.see("enqueue (program)", "> take # queue.lock.word")


main()
