"""dtprof annotate, as text, JSON and CSV."""
import csv
import os
import platform
import re
import unittest

from perfdata import KERNEL, PerfData
from support import main, needs
from walk import WalkTest


class AnnotateTest(WalkTest):
    def figures(self, member, *arguments):
        """What stands before the address of walk()'s access to the member."""
        address = f"{self.accesses['walk', member]:x}"
        rows = (line.split() for line in self.lines("annotate", "walk", *arguments) if f"({member})" in line)
        return next(row[:row.index(address)] for row in rows if address in row[:6])

    def titles(self, *arguments):
        return [line.split()[0] for line in self.lines("annotate", *arguments) if "(program)" in line]

    def assert_annotated(self, objdump="objdump"):
        lines = self.lines("annotate", "walk")
        self.assertEqual(lines[:3], ["200 samples of cycles, 100.0% with a type",
                                     "walk (program) 80.0% of 200 samples of cycles", "Percent Address Code"])
        address = self.accesses["walk", "stats.sent"]
        store = next(number for number, line in enumerate(lines) if line.startswith(f"25.00 {address:x} "))
        self.assertTrue(lines[store].endswith(" # data-type: struct conn +0x40 (stats.sent)"), lines[store])
        self.assertEqual(lines[store - 1], "walk.c:28 stats->sent = bytes; [bump, inlined from walk.c:42]")
        self.assertIn(f"0x{self.image.at('weigh') - self.image.bias:x} <weigh>\n", "\n".join(lines))
        self.assertEqual([int(each["address"], 16) for each in self.json("annotate", "walk")["functions"][0]["instructions"]],
                         [address for address, _ in self.listing("walk", objdump)])


class Views(AnnotateTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()

    def test_source_hits_and_members(self):
        self.assert_annotated()
        self.assertRegex(self.dtprof("annotate", "get_rounds").stdout, r"100\.00 .* # data-type: i64 \(rounds\)\n")

    def test_hot_functions_and_their_limit(self):
        self.assertEqual(self.titles(), ["walk", "get_sent", "get_rounds"])
        self.assertEqual(self.titles("--percent-limit", "10"), ["walk", "get_sent"])
        self.assertEqual(self.titles("-s", "get_sent"), ["get_sent"])
        self.hit("walk", "next", 5000, period=1000)
        self.finish()
        self.assertEqual(self.lines("annotate")[-1], "1 function under 0.5% left out; --percent-limit 0 shows all")
        self.assertEqual(self.titles("get_rounds"), ["get_rounds"])
        self.assertEqual(len(self.json("annotate")["functions"]), 3)

    def test_modes(self):
        self.assertEqual(self.figures("fd", "-m", "block"), ["12.50"])
        self.assertEqual(self.figures("fd", "-m", "global"), ["10.00"])
        self.assertEqual(self.figures("fd", "-m", "raw"), ["20"])
        self.assertEqual(self.figures("fd", "-n", "--show-total-period"), ["12.50", "20", "20,000"])

    def test_percent_types(self):
        self.hit("walk", "fd", 50, period=16000)
        self.finish()
        for kind, percent in (("local-period", "85.42"), ("global-period", "82.00"), ("local-hits", "33.33"),
                              ("global-hits", "28.00")):
            self.assertEqual(self.figures("fd", "--percent-type", kind), [percent], kind)

    def test_each_event_has_a_column(self):
        self.start("cycles", "cache-misses")
        self.hit("walk", "fd", 3)
        self.hit("walk", "next")
        self.hit("walk", "next", event="cache-misses")
        self.finish()
        self.assertEqual(self.figures("next"), ["25.00", "100.00"])

    def test_late_samples_move(self):
        code = [address for address, _ in self.listing("walk")]
        self.start("cpu-clock")
        self.data.sample(self.image.at(code[code.index(self.accesses["walk", "stats.sent"]) + 1]), exact=False)
        self.finish()
        self.assertEqual(self.figures("stats.sent"), ["100.00"])
        self.assertEqual(self.figures("stats.sent", "--skid=none"), [])

    def test_parts_can_be_left_out(self):
        plain = self.dtprof("annotate").stdout
        self.assertEqual(self.dtprof("annotate", "--stdio2", "--source", "--code-with-type").stdout, plain)
        self.assertNotIn("walk.c", self.dtprof("annotate", "--no-source").stdout)
        self.assertNotIn("data-type", self.dtprof("annotate", "--no-code-with-type").stdout)

    def test_cold_code_folds(self):
        self.start()
        self.data.sample(self.image.at("walk"))
        self.finish()
        self.assertEqual(self.lines("annotate", "--hide-cold")[-1],
                         f"/* {len(self.listing('walk')) - 4} instructions with no hits */")

    @unittest.skipUnless(platform.machine() == "x86_64", "needs x86-64")
    def test_syntax(self):
        self.assertIn("mov 0x40(%rdi), %rax", self.dtprof("annotate", "get_sent").stdout)
        self.assertRegex(self.dtprof("annotate", "get_sent", "-M", "intel").stdout, r"mov rax, .*\[rdi\+0x40\]")

    def test_json(self):
        walk = self.json("annotate")["functions"][0]
        self.assertEqual((walk["name"], walk["dso"], walk["samples"], walk["period"]), ("walk", "program", [160], [160000]))
        store = next(each for each in walk["instructions"] if each["samples"] == [40])
        expected = {"address": hex(self.accesses["walk", "stats.sent"]), "access": "write", "size": 8, "type": "struct conn",
                    "offset": 64, "member": "stats.sent", "file": self.source, "line": 28, "inlined": "bump"}
        self.assertEqual({key: store[key] for key in expected}, expected)
        self.assertLessEqual({hex(target) for _, target in self.jumps()}, {each.get("target") for each in walk["instructions"]})

    def test_csv(self):
        rows = csv.DictReader(self.dtprof("annotate", "--csv").stdout.splitlines())
        self.assertCountEqual([(row["function"], row["type"], row["member"], row["samples"]) for row in rows],
                              [("walk", "struct conn", "next", "100"), ("walk", "struct conn", "stats.sent", "40"),
                               ("walk", "struct conn", "fd", "20"), ("get_sent", "struct conn", "stats.sent", "30"),
                               ("get_rounds", "i64", "", "10")])

    def test_data_type_is_the_type_view(self):
        for options in ([], ["--json"], ["--csv"], ["-n"]):
            self.assertEqual(self.dtprof("annotate", "--data-type", *options).stdout,
                             self.dtprof("report", "--type", *options).stdout)
        self.assertEqual(self.lines("annotate", "--data-type=conn"), self.lines("report", "--type=conn"))
        self.assertIn("50.00 100 . 0 8 struct conn *next;", self.lines("annotate", "--data-type", "-m", "global"))
        self.assertIn("100.00 30 . 64 8 i64 sent;", self.lines("annotate", "--data-type", "get_sent"))
        self.assertIn("--data-type=NAME", self.dtprof("annotate", "--data-type", "conn", status=1).stderr)

    def test_wrong_names(self):
        self.assertIn("the nearest names are: walk\n", self.dtprof("annotate", "wlak", status=1).stderr)
        self.assertIn("a recording follows -i", self.dtprof("annotate", "walk", "perf.data", status=2).stderr)

    def test_the_cache_changes_nothing(self):
        cold = self.dtprof("annotate", "--no-cache").stdout
        self.assertEqual([self.dtprof("annotate", "-j", threads).stdout for threads in (1, 2)], [cold, cold])


class Sources(AnnotateTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record()
        self.whole = self.lines("annotate", "walk")

    def assert_only_disassembly(self, note, *options):
        lines = self.lines("annotate", "walk", *options)
        self.assertRegex(lines[2], note)
        self.assertIn("walk.c:28 [bump, inlined from walk.c:42]", lines)
        self.assertEqual(self.figures("fd", *options), ["12.50"])

    def test_missing_source_and_prefix(self):
        (self.folder / "moved").mkdir()
        os.rename(self.source, self.folder / "moved/walk.c")
        self.assert_only_disassembly(f"^Missing source: {re.escape(self.source)} .No such file.*--prefix DIR")
        depth = len(self.folder.parts) - 1
        self.assert_only_disassembly(f"try --prefix-strip {depth}$", "--prefix", "moved")
        self.assertEqual(self.lines("annotate", "walk", "--prefix", "moved/", "--prefix-strip", depth), self.whole)
        self.assertNotIn("Missing", self.dtprof("annotate", "--no-source").stdout)

    def test_what_is_no_source_file(self):
        os.remove(self.source)
        os.mkfifo(self.source)
        self.assert_only_disassembly("Not a regular file")
        os.remove(self.source)
        with open(self.source, "wb") as source:
            source.truncate(65 << 20)
        self.assert_only_disassembly("File too large")
        (self.folder / "walk.c").write_text("int x;\n" * 99, encoding="utf-16")
        self.assert_only_disassembly("Not text in ASCII or UTF-8")

    def test_newer_source(self):
        later = os.stat(self.program).st_mtime + 5
        os.utime(self.source, (later, later))
        lines = self.lines("annotate", "walk")
        self.assertEqual(lines.pop(2), f"Source is newer than the binary, so lines may not match: {self.source}")
        self.assertEqual(lines, self.whole)

    def test_windows_line_ends(self):
        source = self.folder / "walk.c"
        source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
        os.utime(source, (0, 0))
        self.assertEqual(self.lines("annotate", "walk"), self.whole)

    def test_no_debug_information(self):
        self.tool("strip", "--strip-debug", self.program)
        self.record()
        lines = self.lines("annotate", "walk")
        self.assertTrue(any(line.startswith(f"12.50 {self.accesses['walk', 'fd']:x} ") for line in lines), lines)
        self.assertIn("no-debuginfo", lines[1])

    def test_no_binary(self):
        os.remove(self.program)
        self.assertEqual(self.lines("annotate")[-1], "No sample is in a known function.")
        self.assertIn("no-binary", self.dtprof("annotate", "walk", status=1).stderr)


class Programs(AnnotateTest):
    @needs("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objdump")
    def test_arm64(self):
        self.build(compiler="aarch64-linux-gnu-gcc")
        self.record()
        self.assert_annotated("aarch64-linux-gnu-objdump")
        self.assertRegex(self.dtprof("annotate", "get_sent").stdout, r"100\.00 +\w+ +ldr x0, \[x0, #(0x40|64)\] +# data-type")

    @needs("g++")
    def test_cxx_names_may_be_shortened(self):
        (self.folder / "pool.cc").write_text("""
            namespace net { struct Pool { long size; template <class T> [[gnu::noinline]] T take(T); }; }
            template <class T> T net::Pool::take(T count) { return size - count; }
            int main(int count, char **words) { auto pool = (net::Pool *)words; return pool->take(count) + pool->take(1.5 * count); }
        """)
        self.build("-O1", compiler="g++", source=self.folder / "pool.cc")
        self.start()
        for function, member in self.accesses:
            self.hit(function, member)
        self.finish()
        for name, count in (("take", 2), ("Pool::take", 2), ("net::Pool::take<int>", 1)):
            self.assertEqual(len(self.json("annotate", name)["functions"]), count, name)

    def test_a_long_function_and_a_large_file_under_many_paths_cost_little(self):
        (self.folder / "large.c").write_text("text\n" + " " * (4 << 20))
        body = "".join(f'#line 1 "{"./" * count}large.c"\n__asm__ volatile(".rept 600\\nnop\\n.endr");\n' for count in range(100))
        (self.folder / "long.c").write_text("int main(void) {\n" + body + "}\n")
        self.program = self.compile(self.folder / "long.c")
        self.start()
        self.data.sample(self.image.at("main"))
        self.finish()
        for options in (["--json"], []):
            text = self.dtprof("annotate", "-j1", *options, **self.limited(80)).stdout
            self.assertEqual(text.count("nop"), 60000)
        self.assertEqual(text.count("large.c:1  text"), 100)

    def test_names_and_source_stay_text(self):
        self.build_hostile()
        for options in ([], ["--json"], ["--csv"], ["--prefix", "\x1b[2J"], ["\x1b[2J", "--data-type"]):
            done = self.dtprof("annotate", *options, text=False, status=int("--data-type" in options))
            said = (done.stdout + done.stderr).decode()
            self.assertNotRegex(said, "[\0-\t\v-\x1f\x7f-\x9f\u202e]|u001b")
            self.assertIn("x1b", said)
        self.assertIn("= bytes; /* \\x1b]2;owned\\x07 \\xe2\\x80\\xae \\xff */", self.dtprof("annotate").stdout)


class UnreadCode(WalkTest):
    def test_a_kernel_function_with_no_vmlinux(self):
        with open("/proc/kallsyms") as lines:
            symbols = {line.split()[2]: int(line.split()[0], 16) for line in lines}
        if not symbols.get("_stext"):
            self.skipTest("the kernel hides its addresses")
        self.data = PerfData(release=os.uname().release)
        self.data.map_range("[kernel.kallsyms]_stext", symbols["_stext"], 1 << 26, symbols["_stext"], mode=KERNEL)
        self.data.sample(symbols["schedule"])
        self.finish()
        self.assertRegex(self.dtprof("annotate", "--symfs", self.folder, "schedule", status=1).stderr,
                         "schedule has samples, but its code cannot be shown: .*vmlinux")

    def test_a_missing_binary_is_not_taken_for_no_samples(self):
        self.build()
        self.record()
        self.program.unlink()
        self.assertIn("'walk' is not among the functions that could be read, but may be in program",
                      self.dtprof("annotate", "walk", status=1).stderr)


if __name__ == "__main__":
    main()
