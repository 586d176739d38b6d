"""dtprof resolve, and source lines."""
import json
import os
import subprocess

import support
from binaries import BinaryTest
from perfdata import Image, PerfData


class Resolve(BinaryTest):
    def setUp(self):
        super().setUp()
        self.program = self.ledger("-fcf-protection=none")
        self.address = Image(self.program).at("read_debit")
        self.answer = self.rows(self.program, hex(self.address))[0]

    def test_a_row_has_the_documented_fields(self):
        self.assertLessEqual({"address": hex(self.address), "function": "read_debit", "access": "read", "size": 8,
                              "type": "struct ledger", "offset": 8, "member": "debit"}.items(), self.answer.items())
        self.assertRegex(self.dtprof("resolve", self.program, hex(self.address)).stdout,
                         rf"^{self.address:#x}  read_debit\+0x0  read 8  struct ledger \+8  debit.*\n$")

    def test_a_row_with_no_type_has_a_reason(self):
        rows = self.rows(self.program, "read_debit+4", "0", "ffffffffffffffff", hex(Image(self.program).at("books")))
        self.assertEqual([row["reason"] for row in rows], ["stack", "no-symbol", "no-symbol", "no-symbol"])

    def test_addresses_come_as_people_type_them(self):
        text = f"\ufeff{self.address:X}\r\n\n  0X{self.address:016x}: # mov\nread_debit+0x0,{self.address:x}"
        self.assertEqual(self.rows(self.program, input=text), [self.answer] * 4)
        self.assertEqual(self.rows(self.program, input=""), [])

    def test_bad_addresses_are_named(self):
        done = self.dtprof("resolve", self.program, input=f"{self.address:x}\n12g4\n", status=1)
        self.assertIn("debit", done.stdout)
        self.assertIn("line 2: '12g4' is no address", done.stderr)
        self.assertIn("no function 'read'", self.dtprof("resolve", self.program, "read+4", status=2).stderr)
        self.dtprof("resolve", self.program, "1" * 17, status=2)
        self.assertIn("not plain text", self.dtprof("resolve", self.program, input="1\0" * 9, status=1).stderr)

    def test_misuse(self):
        self.dtprof("resolve", status=2)
        self.dtprof("resolve", "--all", self.program, "10", status=2)

    def test_files_that_are_no_binaries(self):
        os.mkfifo(self.folder / "fifo")
        (self.folder / "text").write_text("#!/bin/sh\n" * 20)
        (self.folder / "cut").write_bytes(self.program.read_bytes()[:3000])
        self.tool("objcopy", "--only-keep-debug", self.program, "debug")
        for path, cause in (("absent", "No such file"), (".", "a folder"), ("fifo", "not a regular file"),
                            ("text", "not an ELF file"), ("cut", "cut short"), ("debug", "a debug file")):
            self.assertRegex(self.dtprof("resolve", path, "0", status=1).stderr, f"{path}: .*{cause}")

    def test_it_answers_a_program_that_waits(self):
        with subprocess.Popen([support.DTPROF, "resolve", "--json", self.program], env=self.env, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            for _ in range(2):
                print(hex(self.address), file=server.stdin, flush=True)
                self.assertEqual(json.loads(server.stdout.readline()), self.answer)

    def test_all_agrees_with_single_questions(self):
        rows = self.rows("--all", self.program)
        self.assertIn(self.answer, rows)
        self.assertEqual(self.rows("--no-cache", self.program, *(row["address"] for row in rows[::-1])), rows[::-1])

    def test_explain_adds_evidence_and_changes_no_answer(self):
        row = self.rows("--explain", self.program, hex(self.address))[0]
        self.assertIn("ledger", "".join(row.pop("evidence")))
        self.assertEqual(row, {**self.answer, "relative_to": {"argument": 1, "offset": 8}})
        self.assertRegex(self.dtprof("resolve", "--explain", self.program, hex(self.address)).stdout, r"\n    .*ledger")

    def dump(self, name, *questions):
        return [row["evidence"] for row in self.rows(f"--dump={name}", self.program, *questions)]

    def test_each_pass_can_be_dumped(self):
        for name, pattern in {
            "code": rf"{self.address:#x}  read 8 \[rdi\+8\]; rax = load",
            "cfg": rf"b1  {self.address:#x}\.\.",
            "ssa": r"(?s)(v\d+) = entry rdi.*= load\.8 \1\+8",
            "arguments": rf"{self.address:#x}  read arg0\+8",
            "claims": r"points to struct ledger: it is the parameter ledger",
        }.items():
            with self.subTest(name):
                self.assertRegex("\n".join(self.dump(name, "read_debit+0")[0]), pattern)
        self.assertIn("code|cfg", self.dtprof("resolve", "--dump=parse", self.program, "0", status=2).stderr)

    def test_a_function_is_dumped_once_for_a_run_of_its_answers(self):
        dumps = self.dump("code", "read_debit+0", "read_debit+4", "post+0", "0")
        self.assertEqual([bool(lines) for lines in dumps], [True, False, True, False])

    def test_only_claims_need_debug_information(self):
        self.tool("strip", "--strip-debug", self.program)
        self.assertIn("entry rdi", "".join(self.dump("ssa", "read_debit+0")[0]))
        self.assertEqual(self.dump("claims", "read_debit+0"), [[]])

    def test_names_from_the_binary_stay_text(self):
        self.program.write_bytes(self.program.read_bytes().replace(b"debit\0", b"\x1b[2J\xff\0"))
        for form in ([], ["--json"], ["--explain"], ["--dump=claims"]):
            shown = self.dtprof("resolve", "--all", *form, self.program).stdout
            self.assertIn(r"\x1b[2J", shown)
            self.assertNotIn("\x1b", shown)


class SourceLines(BinaryTest):
    def check(self, program, twin=None):
        addresses = [int(row["address"], 16) for row in self.rows("--all", program)
                     if row["function"] in ("post", "main", "audit_open")]
        data = PerfData()
        image = data.map(program)
        for number, address in enumerate(addresses):
            data.sample(image.at(address), pid=4242, tid=number + 1)
        data.write(self.folder / "perf.data")
        expected = [line.split()[0] for line in self.tool("addr2line", "-se", twin or program, *map(hex, addresses)).splitlines()]
        for _ in "cold", "warm":
            found = {int(row["tid"]): row["srcline"] for row in self.json("report", "-s", "tid,srcline")["rows"]}
            self.assertEqual([found[tid] for tid in sorted(found)], expected)

    def test_lines_agree_with_addr2line(self):
        for flags in (["-gdwarf-4"], ["-gdwarf-5"], ["-O0"]):
            with self.subTest(flags):
                self.check(self.ledger(*flags))
        self.check(self.ledger("-gsplit-dwarf"), twin=self.ledger(output="whole"))

    @support.needs("clang")
    def test_clangs_lines(self):
        self.check(self.ledger(compiler="clang"))


support.main()
