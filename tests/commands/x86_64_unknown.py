"""x86-64 instructions that are newer than the decoder."""
import json
import platform
import unittest

from support import CommandTest, main

# Their displacements and immediates are 8b 07, which read alone is `mov (%rdi),%eax`.
NEW = {
    "vsha512msg1 %xmm2,%ymm1": "c4 e2 7f cc ca",
    "vsm3rnds2 $0x8b,7(%rsi),%xmm1,%xmm0": "c4 e3 71 de 46 07 8b",
    "vsm4key4 0x78b(%rdi),%xmm1,%xmm0": "c4 e2 72 da 87 8b 07 00 00",
    "aadd %rax,0x78b(%rdi,%rsi)": "48 0f 38 fc 84 37 8b 07 00 00",
    "axor %eax,0x78b(%rip)": "f3 0f 38 fc 05 8b 07 00 00",
    "cmpbexadd %eax,%ecx,0x78b(,%rsi,1)": "c4 e2 79 e6 0c 35 8b 07 00 00",
    "urdmsr $0x78b,%rax": "c4 e7 7b f8 c0 8b 07 00 00",
    "vminmaxps $0x8b,%zmm2,%zmm1,%zmm0": "62 f3 75 48 52 c2 8b",
    "vaddbf16 %zmm2,%zmm1,%zmm0": "62 f5 75 48 58 c2",
    "vaddps (%rdi,%r16),%zmm1,%zmm0": "62 f1 70 48 58 04 07",
    "vmovups (%r23),%zmm0": "62 f9 7c 48 10 07",
    "mov 0x78b(%r23),%rax": "d5 18 8b 87 8b 07 00 00",
    "movzbl (%r23),%eax": "d5 90 b6 07",
    "movabs $0x78b078b078b078b,%r16": "d5 18 b8 8b 07 8b 07 8b 07 8b 07",
    "add $0x78b,%r16w": "66 d5 10 81 c0 8b 07",
    "add $0x78b,%rsi,%rax": "62 f4 fc 18 81 c6 8b 07 00 00",
    "add $0x78b,%si,%ax": "62 f4 7d 18 81 c6 8b 07",
    "ctestb $0x8b,%sil": "62 f4 04 02 f6 c6 8b",
    "neg %rsi,%rax": "62 f4 fc 18 f7 de",
}
TYPES = "struct box { long a, b; }; struct outer { struct box *box; };\n"


def assembly(code):
    return ".byte 0x" + code.replace(" ", ",0x")


@unittest.skipUnless(platform.machine() == "x86_64", "needs an x86-64 compiler")
class Unknown(CommandTest):
    def accesses(self, source):
        """Each function's members in order, with None for an access that has none."""
        (self.folder / "source.c").write_text(TYPES + source)
        program = self.compile(self.folder / "source.c", "-shared", "-nostdlib", "-fno-ipa-icf")
        found = {}
        for row in map(json.loads, self.dtprof("resolve", "--all", "--json", program).stdout.splitlines()):
            found.setdefault(row["function"], []).append(row.get("member"))
        return found

    def test_the_next_instruction_is_found(self):
        found = self.accesses("".join(
            f'long f{number}(struct box *box) {{ asm volatile("{assembly(code)}" ::: "memory"); return box->b; }}\n'
            for number, code in enumerate(NEW.values())))
        for number, text in enumerate(NEW):
            # A later Zydis knows some of them, and one with no memory operand then has no row.
            self.assertIn(found[f"f{number}"], [[None, "b"]] + [["b"]] * ("(" not in text), text)

    def test_after_an_unknown_length_only_a_jump_target_is_believed(self):
        found = self.accesses(f'''long f(struct box *box) {{
            asm volatile("jo 1f; {assembly("0f 04 48 8b 07")}; 1:" ::: "memory"); return box->b; }}''')
        self.assertEqual(found["f"], [None] * 5 + ["b"])

    def test_registers_and_stack_slots_are_clobbered(self):
        def last_member(code):
            return self.accesses(f'''void f(struct outer *outer) {{
                asm volatile("mov (%rdi),%rax; mov %rax,-8(%rsp); {assembly(code)}; mov -8(%rsp),%rcx; mov 8(%rcx),%rcx;"
                             "mov 8(%rax),%rax"); }}''')["f"][-2:]
        self.assertEqual(last_member("90"), ["b", "b"])
        self.assertEqual(last_member("d5 48 89 44 24 f8"), [None, None])  # mov %r16,-8(%rsp)


if __name__ == "__main__":
    main()
