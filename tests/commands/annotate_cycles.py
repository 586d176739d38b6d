"""IPC and cycles from branch stacks."""
import os
import random
import re
import shutil
import subprocess
import unittest

from support import main
from walk import WalkTest

PERF = os.environ.get("PERF", "perf")
ANY_CALL = 1 << 4


def has_new_perf():
    """Older ones give a branch the IPC of a later block that covers it."""
    version = shutil.which(PERF) and subprocess.run([PERF, "version"], capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", version or "")[:2])) >= (7, 3)


class Cycles(WalkTest):
    def setUp(self):
        super().setUp()
        self.program = self.compile("walk.c")
        self.code = [address for address, _ in self.listing("walk")]
        self.start()

    def stack(self, *blocks, function="walk", **context):
        """One sample. A block is (first instruction, last instruction, cycles), the earliest first."""
        at = [self.image.at(address) for address, _ in self.listing(function)]
        branches = [(self.image.at("main"), at[blocks[0][0]], 0)]
        for (_, last, cycles), (following, _, _) in zip(blocks, [*blocks[1:], (0, 0, 0)]):
            branches.append((at[last], at[following], cycles))
        self.data.sample(at[0], branches=branches[::-1], **context)

    def figures(self, *options):
        """{instruction's number: the columns between the percentage and the address}"""
        self.finish()
        text = self.dtprof("annotate", "--no-source", "-m", "raw", "walk", *options).stdout
        rows = (re.match(r".{8}(.*) ([0-9a-f]{3,})  \w", line) for line in text.splitlines()[5:])
        return {self.code.index(int(row[2], 16)): row[1].split() for row in rows if row and row[1].strip()}

    def instructions(self):
        self.finish()
        return self.json("annotate", "walk")["functions"][0]["instructions"]

    def first_transfer(self):
        """The number of the first instruction that never falls through."""
        return next(number for number, (_, text) in enumerate(self.listing("walk")) if re.match("call|jmp|ret", text))

    def test_mean_least_and_most(self):
        self.stack((2, 5, 2), (2, 5, 4), (2, 5, 12))
        self.assertEqual(self.figures(), {2: ["0.67"], 3: ["0.67"], 4: ["0.67"], 5: ["0.67", "6"]})
        self.assertEqual(self.figures("--minmax-cycles")[5], ["0.67", "6", "2", "12"])
        self.assertEqual(self.instructions()[5]["cycles"], {"runs": 3, "mean": 6, "min": 2, "max": 12})

    def test_ipc_is_of_the_longest_block(self):
        self.stack((4, 5, 20), (2, 5, 2), (4, 5, 20))
        self.assertEqual(self.figures(), {2: ["2.00"], 3: ["2.00"], 4: ["2.00"], 5: ["2.00", "14"]})

    def test_a_rare_block_does_not_outweigh_the_common_one(self):
        self.stack((0, 5, 1))
        for _ in range(10):
            self.stack(*[(4, 5, 1)] * 10)
        self.assertEqual(self.figures(), {4: ["2.00"], 5: ["2.00", "1"]})

    def test_a_block_that_runs_through_a_call_counts_for_nothing(self):
        call = self.first_transfer()
        self.stack((0, call + 2, 1), (call + 1, call + 2, 4))
        self.assertEqual(self.figures(), {call + 1: ["0.50"], call + 2: ["0.50", "4"]})

    def test_filtered_records_give_no_figures(self):
        self.data.branch_type = ANY_CALL
        self.stack((2, 5, 2), (2, 5, 4))
        self.assertFalse([each for each in self.instructions() if "ipc" in each or "cycles" in each])
        self.assertIn("the branch records are filtered", self.dtprof("annotate", "walk").stdout)

    def test_blocks_follow_the_filters(self):
        for thread, cycles in (1, 2), (2, 6), (3, 40):
            self.stack((2, 5, cycles), tid=thread)
        self.assertEqual(self.figures("--tid=1")[5], ["2.00", "2"])
        self.assertEqual(self.figures("--tid=1,2")[5], ["1.00", "4"])
        self.assertEqual(self.figures()[5], ["0.25", "16"])

    def test_each_branch_has_its_own_block(self):
        self.stack((1, 3, 1), (0, 5, 24))
        self.assertEqual(self.figures(), {0: ["0.25"], 1: ["3.00"], 2: ["3.00"], 3: ["3.00", "1"], 4: ["0.25"],
                                          5: ["0.25", "24"]})

    def test_a_block_with_no_known_start_has_no_ipc(self):
        self.data.sample(self.image.at("walk"), branches=[(self.image.at(self.code[4]), self.image.at("walk"), 9)])
        self.assertEqual(self.figures(), {4: ["9"]})

    def test_no_columns_without_cycles(self):
        self.stack((2, 5, 0))
        self.stack((0, 1, 7), function="weigh")
        self.finish()
        self.assertIn("Percent Address Code", self.lines("annotate", "walk", "--minmax-cycles"))
        self.assertIn("Percent IPC Cycles Min Max Address Code", self.lines("annotate", "weigh", "--minmax-cycles"))

    @unittest.skipUnless(has_new_perf(), "needs perf 7.3, which $PERF may name")
    def test_perf_gives_the_same_figures(self):
        for seed in range(8):
            chance = random.Random(seed)
            self.start()
            ends = sorted(chance.sample(range(self.first_transfer()), 5))
            # Too few runs for any to be rare, which perf would not leave out.
            for _ in range(1 + seed % 2):
                self.stack(*((chance.randint(max(last - 6, 0), last), last, chance.randrange(1, 40))
                             for last in chance.choices(ends, k=15)))
            ours = [([f"{each['ipc']:.2f}"] if "ipc" in each else []) + [str(int(each["cycles"]["mean"]))]
                    if "cycles" in each else [] for each in self.instructions()]
            text = self.tool(PERF, "annotate", "--stdio2", "--no-source", "--force", "walk", env=self.env)
            self.assertEqual(ours, [line[8:20].split() for line in text.splitlines()[2:]], text)


if __name__ == "__main__":
    main()
