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

    def test_refusals(self):
        self.record("old", get_next=1)
        self.record("timer", event="cpu-clock", get_next=1)
        self.assertIn("no event in common", self.dtprof("diff", "old", "timer", status=1).stderr)
        self.assertIn("struct conn", self.dtprof("diff", "old", "old", "--type=con", status=1).stderr)
        self.assertIn("absent", self.dtprof("diff", "old", "absent", status=1).stderr)
        self.dtprof("diff", "old", status=2)


main()
