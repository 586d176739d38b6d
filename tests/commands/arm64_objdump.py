"""The arm64 decoder against objdump: the base, index, offset, width and direction of every load and store,
and every general register that is written."""
import random
import re
import struct
import unittest

from against_objdump import WORD_COUNT, AgainstObjdump, find_libc
from support import main, needs

LIBC = find_libc("aarch64-linux-gnu")
WIDTHS = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16}
OPERATION = r"(add|clr|eor|set|[su]max|[su]min)"
ATOMIC = re.compile(rf"(rcws?)?(cas|swp|(ld|st|(?<=[ws])){OPERATION})p?a?l?[bh]?$")
ATOMIC_PAIR = re.compile(r"(rcws?|ld)?(swp|clr|set)pa?l?$")
STATUS_STORE = re.compile(r"stl?x[rp]|st64bv")
BLOCK = re.compile(r"cpy|setg?[pme]t?n?$")
NO_DESTINATION = re.compile(r"(st|cm[pn]|ccm|tst|[ct]bn?z|bl?r|ret|prf|rprf|pac|aut|xpac|rmif|setf|wf[ei]t|cterm|ldg$|gcs(?!ss2|popm)|trcit)")
ADDRESS = re.compile(r"\[(x\d+|sp|z\d+\.\w)(?:, ([^\]]*))?\](!|,)?")


def general(name):
    """Our name for a general register, or None."""
    if name in ("sp", "wsp"):
        return "sp"
    return "x" + name[1:] if re.fullmatch(r"[wx]\d+", name) else None


def structure_width(mnemonic, operands):
    listed = re.findall(r"v(\d+)\.(\d*)(\w)", operands)
    first, lanes, element = listed[0]
    count = (int(listed[-1][0]) - int(first)) % 32 + 1
    return count * WIDTHS[element] * (1 if mnemonic.endswith("r") else int(lanes or 1))


def width(mnemonic, operands):
    data = operands.split(", ")[1 if STATUS_STORE.match(mnemonic) else 0]
    if "prf" in mnemonic:
        return 1
    if "64b" in mnemonic:
        return 64
    if ATOMIC_PAIR.match(mnemonic):
        return 16
    if data.startswith("{z"):
        return WIDTHS[mnemonic[-1]]
    if data.startswith("{v"):
        return structure_width(mnemonic, operands)
    if data[0] in "zp":
        return 16 if data[0] == "z" else 2
    if re.fullmatch(r"ldgm?|stz?2?gm?", mnemonic):
        return 32 if "2" in mnemonic else 16
    pair = 2 if re.match(r"(ld|st)(n|g|[al]?x|iap|il)?p(sw)?$|(rcws?)?casp", mnemonic) else 1
    suffix = re.search(r"(sw|[bh])$", mnemonic) if mnemonic != "ldrab" else None
    return pair * WIDTHS[suffix[0][-1] if suffix else data[0]]


def expected_access(mnemonic, operands):
    """[direction, base, index, scale, offset, width] from objdump's text, or None."""
    if mnemonic == "dc" and re.match("g?zva", operands):
        return ["write", general(operands.split(", ")[1]) or "-", "-", 1, 0, 64]
    if BLOCK.match(mnemonic):
        return ["write", re.search(r"\w+", operands)[0].replace("xzr", "-"), "-", 1, 0, 1]
    if not re.match("ld|st|prf|cas|swp|rcw", mnemonic):
        return None
    direction = "read-write" if ATOMIC.match(mnemonic) else "write" if mnemonic.startswith("st") else "read"
    address = ADDRESS.search(operands)
    if not address:
        literal = struct.unpack("<q", struct.pack("<Q", int(operands.split(", ")[1], 16)))[0]
        return [direction, "-", "-", 1, literal, width(mnemonic, operands)]
    base, index, scale, offset = general(address[1]), None, 1, 0
    rest = (address[2] or "#0").split(", ")
    if base and rest[0].startswith("#") and "mul vl" not in rest:
        offset = int(rest[0][1:], 0)
    elif base and (index := general(rest[0])) and (shift := re.search(r"#(\d)", address[2])):
        scale = 1 << int(shift[1])
    return [direction, base or "-", index or "-", scale, offset, width(mnemonic, operands)]


def expected_writes(mnemonic, operands):
    """The general registers that the text shows to be written."""
    names = operands.split(", ")
    written = names[:1] if not NO_DESTINATION.match(mnemonic) or STATUS_STORE.match(mnemonic) else []
    if re.match(r"ld(n|a?x|iap)?p|(rcws?)?casp", mnemonic) or ATOMIC_PAIR.match(mnemonic):
        written = names[:2]
    elif re.match(rf"(rcws?)?swp|(ld|rcws?){OPERATION}", mnemonic):
        written = names[1:2]
    if BLOCK.match(mnemonic):
        written = re.findall(r"(\w+)\]?!", operands)
    elif (address := ADDRESS.search(operands)) and address[3]:
        written.append(address[1])
    return set(map(general, written)) - {None}


@needs("aarch64-linux-gnu-objdump")
class Arm64Objdump(AgainstObjdump):
    machine, triple, options = "arm64", "aarch64-linux-gnu", ["-m", "aarch64"]

    @staticmethod
    def fault(mnemonic, operands, fields, _text):
        writes = expected_writes(mnemonic, operands)
        if not writes <= set(fields[6:]):
            return f"writes {writes}"
        found = None if fields[0] == "-" else fields[:3] + [int(number) for number in fields[3:6]]
        if re.match(r"(ld|st)\w+ {?za|prf[bhwd] |rprf", f"{mnemonic} {operands}"):
            return None if found else "accesses memory"  # a matrix's row or a prefetch has no width
        expected = expected_access(mnemonic, operands)
        if found and found[2] == "-":
            found[3] = 1
        return None if found == expected else f"accesses {expected}"

    @unittest.skipUnless(LIBC, "needs libc6-arm64-cross")
    def test_all_of_libc(self):
        self.assertGreater(self.compare_file(LIBC), 50000)

    def test_random_words(self):
        """Many forms need a field of all ones or zeros, which even bits would seldom give."""
        chance = random.Random(1)
        words = bytearray()
        for _ in range(WORD_COUNT):
            word = chance.getrandbits(32) | chance.choice([0, 0, 0x1f << 10, 0x1f << 16, 0x1f7c00])
            words += struct.pack("<I", word & ~chance.choice([0, 0, 0, 0x3f << 10, 0x1f << 16]))
        (self.folder / "code").write_bytes(words)
        self.assertGreater(self.compare(self.folder / "code"), 10000)


if __name__ == "__main__":
    main()
