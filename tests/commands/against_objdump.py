"""Holds a decoder of instruction words against the text of objdump."""
import os
import re

from support import DTPROF, CommandTest

DECODER = os.path.join(os.path.dirname(DTPROF), "tests/tools/decode_words")
WORD_COUNT = int(os.environ.get("DTPROF_TEST_WORDS", 100000))


def find_libc(triple):
    return next(filter(os.path.exists, [f"/usr/{triple}/lib/libc.so.6", f"/lib/{triple}/libc.so.6"]), None)


class AgainstObjdump(CommandTest):
    """A subclass names its `machine`, the `triple` of its tools and objdump's `options`. Its fault() says
    what the fields and the text that decode_words prints should have been, or None if they are right."""

    def compare(self, code):
        """Returns how many accesses were compared."""
        listing = self.tool(f"{self.triple}-objdump", "-Dz", "-b", "binary", *self.options, code)
        theirs = re.findall(r"^ *(\w+):\t([\w ]+) \t(\S+)[\t ]*(.*)", listing, re.M)
        ours = dict(line.split(" ", 1) for line in self.tool(DECODER, self.machine, code).splitlines())
        faults, accesses, seen = {}, 0, {}
        for address, word, mnemonic, operands in theirs:
            if mnemonic.startswith("."):
                continue
            line, operands = ours[address], operands.split("//")[0].strip()
            if (mnemonic, operands) not in seen:
                fields, text = line.split("\t", 1)
                seen[mnemonic, operands] = self.fault(mnemonic, operands, fields.split(), text)
            if fault := seen[mnemonic, operands]:
                faults.setdefault(mnemonic, f"{word} {mnemonic} {operands}: {fault}, not {line}")
            accesses += not line.startswith("-")
        self.assertEqual(len(faults), 0, "\n" + "\n".join(faults.values()))
        return accesses

    def compare_file(self, path):
        sections = re.findall(r"(\S+) +PROGBITS .* AX ", self.tool(f"{self.triple}-readelf", "-SW", path))
        self.tool(f"{self.triple}-objcopy", "-O", "binary", *(f"-j{name}" for name in sections), path, "code")
        accesses = self.compare(self.folder / "code")
        print(f"{accesses} loads and stores of {path} agree")
        return accesses
