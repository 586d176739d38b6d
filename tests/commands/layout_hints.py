"""dtprof layout: which types are ranked, and the advice beyond their order."""
import json
import re

from perfdata import PerfData
from support import PROGRAMS, CommandTest, main, needs

UNREAD = {"plain", "nested", "global"}


class Hints(CommandTest):
    def rank(self, program, functions, *arguments):
        """Samples every instruction of the functions that match, and gives the types by name."""
        data = PerfData()
        mapped = data.map(program)
        for line in self.tool("nm", "-S", "--defined-only", program).splitlines():
            *numbers, kind, name = line.split()
            if kind in "tTW" and len(numbers) == 2 and re.fullmatch(functions, name):
                for offset in range(int(numbers[1], 16)):
                    data.sample(mapped.at(name) + offset, 40)
        data.write(self.folder / "perf.data")
        self.text = " ".join(self.dtprof("layout", *arguments).stdout.split())
        return {entry["name"].removeprefix("struct "): entry for entry in self.json("layout", *arguments)["types"]}

    def without_source(self, *flags, compiler="gcc"):
        """Builds unread.c so that only the machine code tells which members are read."""
        return self.compile("unread.c", f"-fdebug-prefix-map={PROGRAMS}=/missing", *flags, compiler=compiler)

    def check_unread(self, *flags, compiler="gcc"):
        types = self.rank(self.without_source(*flags, compiler=compiler), r"sample_\w+")
        self.assertIn("the sources were not all found", self.text)
        claimed = {name for name, entry in types.items() if entry["unread"].get("never_read")}
        self.assertEqual(claimed, UNREAD)
        for name in UNREAD:
            self.assertEqual(types[name]["unread"]["never_read"], ["written"])
            self.assertEqual(types[name]["unread"]["never_touched"], ["untouched"])
        # Only these let nothing but one member's address out.
        self.assertLessEqual({name for name, entry in types.items() if entry["unread"].get("never_touched")},
                             UNREAD | {"rarely_read", "read_in_outer", "lent", "stored", "returned", "chosen"})
        self.assertIn("Written but never read: written (8 bytes). - Never touched: untouched (8 bytes).", self.text)

    def test_only_members_that_nothing_can_read_are_unread(self):
        for flags in (["-O2"], ["-O0"], ["-O3", "-fno-pie", "-no-pie"], ["-Os"]):
            with self.subTest(flags):
                self.check_unread(*flags)

    @needs("clang")
    def test_unread_members_with_clang(self):
        self.check_unread(compiler="clang")

    def test_a_withheld_claim_has_its_reason(self):
        unread = self.rank(self.compile("unread.c"), "sample_hashed", "hashed")["hashed"]["unread"]
        self.assertEqual(unread, {"withheld": "cast", "witness": "use_hashed"})
        self.assertIn("converted to or from another type, in use_hashed", self.text)

    def test_exported_functions_withhold_the_claim(self):
        for flags in (["-shared", "-fPIC"], ["-rdynamic"]):
            types = self.rank(self.compile("unread.c", *flags), "sample_plain", "plain")
            self.assertEqual(types["plain"]["unread"], {"withheld": "exports"})

    def test_code_with_no_debug_information_may_read_any_member_at_its_offsets(self):
        (self.folder / "blind.c").write_text("long peek(long *words) { return words[1]; }\n")
        self.tool("gcc", "-O2", "-c", "blind.c")
        unread = self.rank(self.without_source("blind.o"), "sample_plain", "plain")["plain"]["unread"]
        self.assertEqual((unread["never_read"], unread["never_touched"]), ([], ["untouched"]))
        self.assertIn("Reads of unknown type", self.text)

    def test_a_read_that_only_the_source_shows_withholds_the_claim(self):
        (self.folder / "folded.c").write_text("""#include <stdlib.h>
            struct job { long input, at_hand, debugged, stamp, spare; } *job;
            __attribute__((noinline)) long run(struct job *job) {
                job->at_hand = job->debugged = job->stamp = job->input;
            #ifdef DEBUG
                if (job->debugged == 1) abort();
            #endif
                return job->at_hand;
            }
            int main(void) { return run(job = calloc(1, sizeof(*job))); }""")
        unread = self.rank(self.compile(self.folder / "folded.c"), "run", "job")["job"]["unread"]
        self.assertEqual((unread["never_read"], unread["never_touched"]), (["stamp"], ["spare"]))
        self.assertEqual({each["name"]: each["place"] for each in unread["named_in_source"]},
                         {"at_hand": "folded.c:8", "debugged": "folded.c:6"})
        self.assertIn("holds for this binary and its sources", self.text)

    def splits(self, functions, *arguments):
        return self.rank(self.compile("splits.c", "-shared", "-fPIC"), functions, *arguments)

    def test_cold_members_and_a_sparse_loop(self):
        body = self.splits("advance")["body"]
        self.assertEqual(body["cold"], {"members": ["history"], "bytes": 240, "size_after": 24})
        loop, = body["sparse_loops"]
        self.assertEqual([loop[key] for key in ("function", "members", "bytes_used", "bytes_fetched", "bytes_saved")],
                         ["advance", ["x", "speed"], 16, 64, 48])
        self.assertIn("from 256 to 24 bytes", self.text)
        self.assertIn("would save 48 of the 64 bytes", self.text)

    @needs("objdump")
    def test_a_loop_whose_array_the_caller_names(self):
        program = self.compile("splits.c", "-shared", "-fPIC")
        listing = self.tool("objdump", "-d", "--no-show-raw-insn", "--disassemble=advance_all", program)
        after_call = int(re.search(r"<advance@plt>\n *(\w+):", listing)[1], 16)
        data = PerfData()
        mapped = data.map(program)
        for line in self.dtprof("resolve", "--all", "--json", program).stdout.splitlines():
            row = json.loads(line)
            if row["function"] == "advance" and "member" in row:
                data.sample(mapped.at(int(row["address"], 16)), 100, callers=[mapped.at(after_call)])
        data.write(self.folder / "perf.data")
        loop, = self.json("layout", "body")["types"][0]["sparse_loops"]
        self.assertEqual((loop["function"], loop["members"]), ("advance", ["x", "speed"]))

    def test_a_loop_that_steps_a_pointer(self):
        loop, = self.splits("stop")["body"]["sparse_loops"]
        self.assertEqual(loop["members"], ["speed"])

    def test_a_sampled_member_is_not_cold(self):
        self.assertNotIn("cold", self.splits("advance|remember")["body"])

    def test_a_list_or_a_choice_of_neighbours_is_no_array(self):
        types = self.splits("add_values|add_halves")
        self.assertEqual((types["link"]["sparse_loops"], types["body"]["sparse_loops"]), ([], []))
        self.assertEqual(types["link"]["cold"]["members"], ["other", "name"])

    def test_a_loop_over_a_member_array(self):
        loop, = self.splits("count_alive")["cell"]["sparse_loops"]
        self.assertEqual((loop["members"], loop["bytes_saved"]), (["alive"], 28))

    def test_types_with_no_gain_and_of_system_headers_are_not_ranked(self):
        self.assertEqual(set(self.splits("advance|add_pairs|add_sizes")), {"body"})
        self.assertIn("1 with nothing to gain", self.text)
        self.assertEqual(self.splits("add_sizes", "stat")["stat"]["sparse_loops"][0]["members"], ["st_size"])

    def check_frames(self, compiler):
        program = self.compile("frames.cc", "-std=c++20", "-shared", "-fPIC", compiler=compiler)
        self.assertEqual(set(self.rank(program, "_Z.*")), {"own"})

    @needs("g++")
    def test_frames_and_closures_are_not_ranked(self):
        self.check_frames("g++")

    @needs("clang++")
    def test_frames_and_closures_of_clang_are_not_ranked(self):
        self.check_frames("clang++")

    @needs("g++")
    def test_a_declaration_is_not_offered_for_pasting(self):
        self.rank(self.compile("frames.cc", "-std=c++20", "-shared", "-fPIC", compiler="g++"), "_Z.*", "own")
        self.assertIn("a sketch, not a replacement", self.text)
        self.assertIn("dtprof layout --patch 'own'", self.text)


if __name__ == "__main__":
    main()
