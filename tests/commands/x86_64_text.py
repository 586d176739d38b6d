"""The x86-64 disassembly against binutils: the assembler takes each line, and makes the same instruction of it."""
import itertools
import os
import random
import re
import subprocess
import unittest

from support import CommandTest, main, needs

LIBRARIES = [path for name in ("libc.so.6", "libm.so.6", "libstdc++.so.6")
             if os.path.exists(path := f"/usr/lib/x86_64-linux-gnu/{name}")]
SLOT = 32  # for a random instruction, and the no-ops that end what its spare bytes begin
LEFT_OUT = re.compile("|".join([
    r"^(bnd )?(j\w+|call|loop\w*|xbegin)\S* +(0x)?[0-9a-f]+\b(?!\()",  # a relative target depends on the place
    r"bad|^\.byte|%\?|only",  # no instruction
    r"rex|data16|addr32|riz|^[c-gs]s |^bnd|^rep\w* (?!movs|stos|cmps|scas|lods)|\{e?vex",  # a prefix that does nothing
    r"^nop|^xchg +%ax,%ax",  # padding, whose size is not shown
    r"^f(wait|stcw|stsw|stenv|save|clex|init)",  # two instructions, which objdump shows as one
    r"^(push|pop|pushf|popf|[il]?ret|l?call|l?jmp|enter|leave)w|^(lsl|lar|ud[01]|v?pcmpestr[im]q) ",  # sizes of no use
    r"^f(ldenv|nstenv|rstor|nsave)s|^movsxd",
    r"%[fg]s:\(%[re]si\)|^wbnoinvd|%st\(0\),%st$",  # Zydis leaves out the prefix; two encodings of one meaning
]))


@needs("x86_64-linux-gnu-objdump", "x86_64-linux-gnu-gcc")
class Text(CommandTest):
    def objdump(self, *arguments):
        """(address, bytes, text) of each instruction."""
        listing = self.tool("x86_64-linux-gnu-objdump", "--insn-width=16", *arguments)
        return re.findall(r"^ *(\w+):\t([\w ]+?) *\t([^#\n]*[^#\s])", listing, re.M)

    def assemble(self, lines, header=""):
        """objdump's text for each line, or None where the assembler refuses it."""
        def run(refused):
            (self.folder / "again.s").write_text(header + "\n" + "".join(
                f"{'hlt' if number in refused else line}; .balign {SLOT}, 0xf4\n" for number, line in enumerate(lines)))
            done = subprocess.run(["x86_64-linux-gnu-as", "again.s", "-o", "again.o"], cwd=self.folder, text=True,
                                  capture_output=True, env=self.env)
            return {int(line) - 2 for line in re.findall(r":(\d+): (?:Error|Warning: no instr)", done.stderr)}
        refused = run(set())
        while more := refused and run(refused):
            refused |= more
        texts = {int(address, 16): text for address, _, text in self.objdump("-d", "again.o")}
        return [None if number in refused else texts[number * SLOT] for number in range(len(lines))]

    def compare(self, instructions, floor):
        forms = {re.sub(r"(?<!%)\b(0x\w+|\d+)|(?<=mm)\d+|(?<=%r)\d+|\(%r.*\)", "", text): (code, text)
                 for _, code, text in instructions if not LEFT_OUT.search(text)}.values()
        # Some encodings have a twin that the assembler prefers, so its own reading is the measure.
        cases = [(code, text) for (code, _), text in zip(forms, self.assemble([text for _, text in forms])) if text]
        self.assertGreater(len(cases), floor)
        # The branch marks where each starts, since objdump takes some encodings that processors refuse.
        body = "".join(f"jo 1f; .byte 0x{code.replace(' ', ',0x')}; 1:\n" for code, _ in cases)
        (self.folder / "all.s").write_text(f".globl all\n.type all, @function\nall:\n{body}.size all, . - all\n")
        self.tool("x86_64-linux-gnu-gcc", "-shared", "-nostdlib", "all.s", "-o", "all")
        start = int(re.search(r"(\w+) T all", self.tool("nm", "all"))[1], 16)
        (self.folder / "addresses").write_text(f"{start:x}\n")
        addresses = list(itertools.accumulate((len(code.split()) + 2 for code, _ in cases[:-1]), initial=start + 2))
        for options, header in (([], ""), (["-M", "intel"], ".intel_syntax noprefix")):
            listing = self.json("annotate", "-i", "addresses", "--binary", "all", "--skid=none", *options, "all")
            texts = {int(line["address"], 16): line["text"] for line in listing["functions"][0]["instructions"]}
            # What the decoder does not know is shown as bytes, and is not compared.
            ours = [re.sub(r"^\.byte.*", "hlt", texts.get(address, "hlt")) for address in addresses]
            self.assertLess(ours.count("hlt"), 0.05 * len(cases))
            faults = {line.split()[0]: f"{code}: `{line}` gives `{again}`, not `{text}`"
                      for (code, text), line, again in zip(cases, ours, self.assemble(ours, header))
                      if again != text and line != "hlt"}
            with self.subTest(header):
                self.assertEqual(len(faults), 0, "\n" + "\n".join(faults.values()))

    @unittest.skipUnless(LIBRARIES, "needs the x86-64 C library")
    def test_every_form_in_the_system_libraries(self):
        self.compare(self.objdump("-d", *LIBRARIES), 1000)

    def test_random_encodings(self):
        chance = random.Random(1)
        code = bytearray()
        for _ in range(int(os.environ.get("DTPROF_TEST_WORDS", 12000))):
            bits = chance.getrandbits
            vex = [0xc4, 0xe0 | chance.randint(1, 3), bits(8) | chance.choice([0, 0x78])]
            evex = [0x62, 0xf0 | chance.choice([1, 2, 3, 5, 6]), bits(8) | chance.choice([4, 0x7c]), bits(8) & 0x71 | 8]
            legacy = chance.choice([[], [], [0x66], [0xf2], [0xf3]]) + chance.choice([[], [0x48]])
            start = chance.choice([legacy, legacy, legacy + [0x0f], legacy + [0x0f, chance.choice([0x38, 0x3a])],
                                   [0xd8 | bits(3)], vex, evex])
            code += (bytes(start) + chance.randbytes(10)).ljust(SLOT - 1, b"\x66") + b"\x90"
        (self.folder / "code").write_bytes(code)
        listing = self.objdump("-D", "-b", "binary", "-m", "i386:x86-64", "code")
        self.compare([line for line in listing if int(line[0], 16) % SLOT == 0], 1000)


if __name__ == "__main__":
    main()
