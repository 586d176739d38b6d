"""`dtprof diff`."""
import csv

from members import MembersTest
from support import main


class Diff(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()

    def simulate(self, name, **counts):
        lines = [f"{self.accesses[function][-1]:#x} 1 {count}" for function, count in counts.items()]
        (self.folder / name).write_text("\n".join([
            "# callgrind format", "version: 1", "positions: instr line", "events: D1mr", f"ob={self.program}",
            "fl=members.c", "fn=main", *lines, f"totals: {sum(counts.values())}", ""]))

    def test_members_are_matched_by_name_across_layouts(self):
        self.record("old", get_price=1000, get_id=500, get_next=100)
        self.build("-DREORDERED", output="rebuilt")
        self.record("new", get_price=200, get_id=510, set_sent=90)
        self.assertEqual(self.lines("diff", "old", "new"), [
            "cycles: old (1,600 samples) -> new (800 samples)",
            "Old New Change Old % New % Type / Member",
            "1,600 800 -50.0% 100.00 100.00 (total)",
            "1,500 710 -52.7% 93.75 88.75 struct order (size 16 -> 136)",
            "1,000 200 -80.0% 62.50 25.00 price (offset 8 -> 0)",
            "500 510 +2.0% noise 31.25 63.75 id (offset 0 -> 128)",
            "100 90 -10.0% noise 6.25 11.25 struct conn",
            "100 . -100.0% 6.25 0.00 next",
            ". 90 new 0.00 11.25 stats.sent",
        ])
        price = self.json("diff", "old", "new")["types"][0]["members"][0]
        self.assertEqual((price["name"], price["old"]["samples"], price["new"]["offset"], price["change"], price["noise"]),
                         ("price", [1000], 0, [-80], [False]))
        lines = list(csv.DictReader(self.dtprof("diff", "old", "new", "--csv").stdout.splitlines()))
        self.assertEqual(sum(int(line["new_samples"]) for line in lines), 800)

    def test_a_member_with_hits_on_one_side_has_both_places(self):
        self.record("old", get_price=100, get_id=100, get_value=50, get_next=1)
        self.build("-DREORDERED", output="rebuilt")
        self.record("new", get_price=100, get_ratio=50)
        self.assertIn("100 . -100.0% 39.84 0.00 id (offset 0 -> 128)", self.lines("diff", "old", "new"))
        members = self.json("diff", "old", "new", "--type=conn")["types"][0]["members"]
        self.assertEqual({member["name"]: (member["old"]["offset"], member["new"]["offset"]) for member in members},
                         {"entries[].value": (92, 92), "ratio": (80, 80), "next": (0, 0)})

    def test_sampling_rates_may_differ(self):
        self.record("perf.data.old", period=10, get_next=1000)
        self.record("perf.data", period=100, get_next=100)
        self.assertEqual(self.json("diff", "--fail-above=0")["total"]["change"], [0])

    def test_gate_passes_noise_and_fails_growth(self):
        self.record("old", get_next=100, get_price=1000)
        self.record("noisy", get_next=120, get_price=1000)
        self.record("worse", get_next=300, get_price=800)
        self.dtprof("diff", "old", "noisy", "--fail-above=5")
        done = self.dtprof("diff", "old", "worse", "--fail-above=5", status=1)
        self.assertIn("struct conn: cycles grew by 200.00%", done.stderr)
        self.assertIn("struct order", done.stdout)
        self.dtprof("diff", "old", "worse", "--fail-above=200")
        self.dtprof("diff", "old", "worse", "--fail-above=5", "--type=order")

    def test_gate_is_exact_for_simulations(self):
        self.simulate("old", get_next=1000, get_price=1)
        self.simulate("new", get_next=1001, get_price=2)
        self.dtprof("diff", "old", "old", "--fail-above=0")
        self.dtprof("diff", "old", "new", "--fail-above=0", status=1)
        self.dtprof("diff", "old", "new", "--fail-above=1")
        self.dtprof("diff", "old", "new", "--fail-above=1", "--type=order", status=1)
        self.assertNotIn("noise", self.dtprof("diff", "old", "new").stdout)

    def test_gate_does_not_pass_what_it_cannot_see(self):
        self.record("old", get_next=100)
        self.build(output="gone")
        self.record("new", get_next=100)
        self.program.unlink()
        self.assertIn("gone", self.dtprof("diff", "old", "new", "--type=conn", "--fail-above=5", status=1).stderr)

    def test_gate_does_not_pass_a_recording_with_samples_missing(self):
        self.record("old", get_next=100)
        whole = (self.folder / "old").read_bytes()
        (self.folder / "cut").write_bytes(whole[:len(whole) // 2])
        self.data.lost(50)
        self.finish("lossy")
        for name, cause in ("cut", "cut is cut short"), ("lossy", "lossy lost 33.3%"):
            self.dtprof("diff", "old", name)
            self.assertIn(cause, self.dtprof("diff", "old", name, "--fail-above=5", status=1).stderr)

    def test_gate_does_not_pass_a_binary_that_lost_its_types(self):
        for side, flags in ("old", []), ("new", ["-g0"]):
            (self.folder / side).mkdir()
            self.record(get_next=100)
            library = self.data.map(self.compile("walk.c", "-fcf-protection=none", *flags, output=side + "/walk"))
            self.data.sample(library.at("weigh"), 100)
            self.finish(side + ".data")
        self.assertIn("cannot be held", self.dtprof("diff", "old.data", "new.data", "--fail-above=5", status=1).stderr)

    def runs(self, side, *counts):
        """One recording for each count of hits on struct conn, with struct order steady."""
        for number, count in enumerate(counts):
            self.record(f"{side}{number}", get_next=count, get_price=1000)
        return [f"{side}{number}" for number in range(len(counts))]

    def test_several_runs_a_side_give_means_and_a_margin(self):
        sides = [*self.runs("old", 900, 1000, 1100), "vs", *self.runs("new", 300, 350, 400, 350)]
        # The pooled variance is 25,000 / 5, and t is 5.507: 5.507 * sqrt(5000 * (1/3 + 1/4)) = 297.4.
        self.assertEqual(self.lines("diff", *sides)[:5], [
            "cycles, mean of the runs: old0 and 2 more (6,000 samples) -> new0 and 3 more (5,400 samples)",
            "Old New Change Margin Old % New % Type / Member",
            "2,000 1,350 -32.5% 14.9% 100.00 100.00 (total)",
            "1,000 350 -65.0% 29.7% 50.00 25.93 struct conn",
            "1,000 350 -65.0% 29.7% 50.00 25.93 next",
        ])
        result = self.json("diff", *sides)
        conn = result["types"][0]
        self.assertEqual(result["recordings"], {"old": sides[:3], "new": sides[4:]})
        self.assertEqual((conn["old"]["samples"], conn["old"]["mean"], conn["old"]["deviation"], conn["noise"]),
                         ([3000], [1000], [100], [False]))
        self.assertAlmostEqual(conn["margin"][0], 297.4, delta=0.1)
        rows = csv.DictReader(self.dtprof("diff", *sides, "--csv").stdout.splitlines())
        self.assertEqual([(row["type"], float(row["new_mean"]), row["noise"]) for row in rows if row["member"] == "(all)"],
                         [("(total)", 1350, "0"), ("struct conn", 350, "0"), ("struct order", 1000, "1")])

    def test_gate_heeds_the_spread(self):
        old = self.runs("old", 1000, 1400, 1200)
        alike, worse = self.runs("alike", 1600, 1100, 1350), self.runs("worse", 2900, 3000, 3100)
        self.dtprof("diff", "old0", "alike0", "--fail-above=5", status=1)
        self.assertIn("could hide", self.dtprof("diff", *old, "vs", *alike, "--fail-above=5").stderr)
        self.assertIn("grew by 150.00%", self.dtprof("diff", *old, "vs", *worse, "--fail-above=5", status=1).stderr)

    def test_runs_that_agree_by_luck_keep_the_error_of_sampling(self):
        conn = self.json("diff", *self.runs("old", 10, 10, 10), "vs", *self.runs("new", 12, 12, 12))["types"][0]
        self.assertEqual((conn["name"], conn["change"], conn["noise"]), ("struct conn", [20], [True]))

    def test_one_run_is_held_against_the_spread_of_many(self):
        for number in range(21):
            self.simulate(f"old{number}", get_next=1000 + (number % 2 * 20 - 10 if number else 0))
        self.simulate("new", get_next=1040)
        total = self.json("diff", *(f"old{number}" for number in range(21)), "vs", "new")["total"]
        self.assertEqual((total["old"]["deviation"], total["new"]["deviation"], total["noise"]), ([10], [None], [False]))
        self.assertAlmostEqual(total["margin"][0], 3.422 * 10 * (1 + 1 / 21) ** 0.5, delta=0.05)

    def test_gate_checks_every_run(self):
        old, new = self.runs("old", 100, 100), self.runs("new", 100, 100)
        whole = (self.folder / "new1").read_bytes()
        (self.folder / "new1").write_bytes(whole[:len(whole) // 2])
        self.assertIn("new1 is cut short", self.dtprof("diff", *old, "vs", *new, "--fail-above=5", status=1).stderr)

    def test_refusals(self):
        self.record("old", get_next=1)
        self.record("timer", event="cpu-clock", get_next=1)
        self.assertIn("no event in common", self.dtprof("diff", "old", "timer", status=1).stderr)
        self.assertIn("struct conn", self.dtprof("diff", "old", "old", "--type=con", status=1).stderr)
        self.assertIn("absent", self.dtprof("diff", "old", "absent", status=1).stderr)
        self.assertIn("timer has", self.dtprof("diff", "old", "vs", "old", "timer", status=1).stderr)
        self.assertIn("named twice", self.dtprof("diff", "old", "./old", "vs", "timer", status=2).stderr)
        for words in ["old"], ["old", "old", "timer"], ["old", "timer", "vs"], ["vs", "old", "timer"]:
            self.assertIn("OLD... vs NEW...", self.dtprof("diff", *words, status=2).stderr)


main()
