"""`dtprof report` with several events, and with memory samples."""
from members import MembersTest
from perfdata import L1_HIT, LOAD, RAM_HIT, SNOOP_HITM, SNOOP_NONE, STORE, TLB_HIT, TLB_MISS
from support import main


class Events(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()

    def test_events_are_columns(self):
        self.start("cycles:u", "dummy", "cache-misses")
        self.hit("get_next", 3)
        self.hit("get_price", 1)
        self.hit("get_price", 2, event="cache-misses")
        self.finish()
        self.assertEqual(self.lines("report")[2:], [
            "cycles:u cache-misses", "Percent Percent Data type", "75.00 0.00 struct conn", "25.00 100.00 struct order"])
        self.assertEqual([row["samples"] for row in self.json("report", "--event=cache-misses,cycles")["rows"]],
                         [[2, 1], [0, 3]])
        self.assertEqual(self.rows("type", "--event=cache-misses"), {"struct order": 2})
        self.assertIn("cycles:u, cache-misses", self.dtprof("report", "--event=branches", status=1).stderr)

    def test_shares_go_by_period(self):
        self.start()
        self.hit("get_next", 3, period=10)
        self.hit("get_price", 1, period=90)
        self.finish()
        self.assertEqual(self.lines("report", "--show-total-period")[2:], ["75.00 90 struct order", "25.00 30 struct conn"])

    def test_lost_samples_are_reported(self):
        self.start()
        self.hit("get_next", 3)
        self.data.lost(1)
        self.finish()
        self.assertIn("1 sample (25.0%) lost", self.dtprof("report").stdout)
        self.assertEqual(self.json("report")["lost_samples"], 1)

    def test_recorded_line_size(self):
        self.start(line_size=128)
        self.hit("set_sent")
        self.finish()
        self.assertEqual(self.rows("typecln"), {"struct conn: cache-line 0": 1})
        self.assertIn("136 bytes, 2 cache lines", self.dtprof("report", "--type").stdout)

    def record_memory(self):
        self.start("mem-loads")
        self.hit("get_next", 9, weight=10, source=LOAD | L1_HIT | SNOOP_NONE | TLB_HIT)
        self.hit("get_price", 1, weight=300, source=LOAD | RAM_HIT | SNOOP_HITM | TLB_MISS)
        self.hit("set_sent", 10, weight=0, source=STORE | L1_HIT)
        self.finish()

    def test_memory_keys(self):
        self.record_memory()
        self.assertEqual(self.rows("op,mem,snoop,tlb"), {("Load", "L1 hit", "None", "L1 hit"): 9,
                                                         ("Load", "Local RAM hit", "HitM", "L2 miss"): 1,
                                                         ("Store", "L1 hit", "N/A", "N/A"): 10})

    def test_memory_samples_are_weighted_by_latency(self):
        self.record_memory()
        self.assertEqual(self.lines("report", "-s", "sym")[1:], [
            "Percent Latency Symbol", "75.00 300 get_price", "22.50 10 get_next", "2.50 . set_sent"])
        self.assertEqual(self.lines("report", "-s", "sym", "--weight=period")[2], "50.00 . set_sent")

    def test_a_latency_beyond_32_bits(self):
        self.start("mem-loads")
        self.hit("get_next", 1, weight=3 << 32, source=LOAD | RAM_HIT)
        self.hit("get_price", 1, weight=1 << 32, source=LOAD | RAM_HIT)
        self.finish()
        self.assertEqual([line.split()[0] for line in self.lines("report", "-s", "sym")[2:]], ["75.00", "25.00"])

    def test_type_view_has_latency_and_levels(self):
        self.record_memory()
        self.assertEqual(self.lines("report", "--type=order")[2:], [
            "Percent Read Write Latency L1 RAM Offset Size Member",
            "0.00 . . . . . 0 8 long int id;",
            "100.00 1 . 300 . 1 8 8 long int price;"])
        order = self.json("report", "--type")["types"][0]
        self.assertEqual((order["weight"], order["levels"]), ([300], {"RAM": [1]}))


main()
