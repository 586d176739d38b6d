"""Callgrind files and address lists."""
import perfdata
import recordings
import support


class TextInputTest(recordings.RecordingTest):
    def setUp(self):
        super().setUp()
        self.program = self.compile("tallies.c", "-fcf-protection=none")
        image = perfdata.Image(self.program)
        self.read, self.write = image.at("read_seen"), image.at("write_sent")

    def save(self, text, encoding="utf-8"):
        (self.folder / "perf.data").write_bytes(text.encode(encoding))


class Callgrind(TextInputTest):
    def example(self):
        return f"""# callgrind format
positions: instr line
events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw
summary: 999 999 999

ob=(1) /opt/caller
fn=(1) main
0x100 3 1 1
cob=(2) {self.program}
cfn=(2) read_seen
calls=10 {self.read:#x} 20
+5 * 500 500 500
ob=(2)
fn=(2)
{self.read:#x} 20 10 10 0 0 4
cfn=(1)
calls=0 0x100 3
+9 * 70 70 70
{self.write - self.read:+} +5 3 0 3
{self.read - self.write:+} -5 2 2
totals: 16 13 3 0 4
"""

    def test_counts_go_to_members_under_callgrinds_names(self):
        for ending in ("\n", "\r\n"):
            self.save(self.example().replace("\n", ending))
            self.assertEqual(self.events(), [("Dr", 13, 13), ("Dw", 3, 3), ("D1mr", 4, 4), ("D1mw", 0, 0), ("DLmr", 0, 0),
                                             ("DLmw", 0, 0)])
            self.assertEqual(self.members("struct tallies", "Dr"), {"seen": 12})
            self.assertEqual(self.members("struct tallies", "Dw"), {"sent": 3})
            self.assertNotIn("perf.data", self.complaint(status=0))

    def test_a_cut_file_gives_its_whole_lines(self):
        self.save(self.example().partition("\ntotals")[0])
        self.assertEqual(self.members("struct tallies", "Dr"), {"seen": 10})
        self.assertIn("cut short", self.complaint(status=0))

    def test_wrong_totals_are_noticed(self):
        self.save(self.example().replace("totals: 16 13", "totals: 16 14"))
        self.assertIn("do not add up", self.complaint(status=0))

    def test_what_cannot_be_used_says_why(self):
        for old, new, words in (("instr line", "line", "no instruction addresses.*--dump-instr=yes"),
                                ("Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw", "Ir", "--cache-sim=yes"),
                                ("ob=(2)\n", "ob=(9)\n", "perf.data:13.*damaged"), ("3 1 1", "3 1 x", "perf.data:8.*damaged"),
                                ("3 1 1", f"3 1 {2**63}", "perf.data:8.*damaged")):
            self.save(self.example().replace(old, new))
            self.assertRegex(self.complaint(), words)

    def test_a_noted_build_id_is_checked(self):
        self.save(self.example() + f"# dtprof build-id: 0123456789abcdef {self.program}\n")
        self.assertIn("changed-binary", [each["reason"] for each in self.json("report", "--type")["other"]])


class AddressLists(TextInputTest):
    def test_every_spelling_gives_the_same_counts(self):
        read, write = self.read, self.write
        for text in (f"{read:#x} 2\n{write:#x}\n", f"{read:x}\n{write:x}\n{read:016X}",
                     f"\ufeffAddress,Count\r\n{read:#X},2\r\n,\r\n\r\n{write:#x},1\r\n",
                     f'"{read:#x}";"2"\r"{write:#x}";"1"\r', f"# note\n  {read:#x}:\t2 # hot\n{write:#x} 1\n{write:#x} 0\n",
                     f"      2 {read:#x}\n      1 {write:#x}\n",
                     f"Attaching 1 probe...\n^C\n\n@[{write}]: 1\n@hits[{read:#x}]: 2\n",
                     f"{read:#x} read_seen {read:#x} {read + 4:#x}\n" * 2 + f"{write:#x} write_sent {write:x} {write + 5:x}\n"):
            with self.subTest(text=text):
                self.save(text)
                self.assertEqual(self.members("struct tallies", "samples", "--binary", self.program, "--skid=none"),
                                 {"seen": 2, "sent": 1})

    def test_standard_input(self):
        self.assertEqual(self.counts("sym", "-i", "-", "--binary", "program", "--skid=none", input=f"{self.read:x} 4\n"),
                         {"read_seen": 4})

    def test_a_doubtful_line_is_named_and_never_guessed(self):
        for line in ("0x12g4", "0x1234 1,234", "0x1234 1.5", "0x1234 -1", "main", "0x1234 1 234 567", "0x1" + "0" * 16,
                     "0x1234 0x10", "0x1234,", ",900", "0x1234,#N/A", "@[main]: 3", f"0x1234 {2**60}"):
            with self.subTest(line=line):
                self.save(f"{self.read:#x}\n\n{line}\n")
                self.assertIn(f'perf.data:3: "{line}"', self.complaint("--binary", self.program))

    def test_what_is_no_list(self):
        self.save("0x1234\n", "utf-16")
        self.assertIn("UTF-16", self.complaint("--binary", self.program))
        self.save("# nothing\n")
        self.assertIn("no addresses", self.complaint("--binary", self.program))
        self.assertIn("absent", self.complaint("--binary", "absent"))


support.main()
