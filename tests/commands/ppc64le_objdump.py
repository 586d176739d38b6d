"""The ppc64le decoder against objdump: the base, index, offset, width and direction of every access, every
register that is written, and the text."""
import random
import re
import struct
import unittest

from against_objdump import WORD_COUNT, AgainstObjdump, find_libc
from support import main, needs

TRIPLE = "powerpc64le-linux-gnu"
LIBC = find_libc(TRIPLE)
ACCESS = re.compile(r"p?(l(?!vs[lr]|xvkq)|st(?!op))|dcb|icb|copy|paste|hash")
# Multiple and string forms trap on a little-endian machine, and the others are obsolete or for coprocessors.
UNSUPPORTED = re.compile(r"(l|st)(mw|sw[ix])$|ec[io]wx|dcb[ai]|icswx|pbt|ds[st]")
NO_DESTINATION = re.compile(r"p?st|b(?!r[hwd]|perm|cd)|t[wd]|tabort|treclaim|rmieg|tlb|slb(?!mf|fee)|mt(?!vsr)|msg|dcb|icb|copy|paste|hash")
WIDTHS = [(r"dcbz|copy|paste", 128), ("dcb|icb", 1), ("hash", 8), (r"\w+xvp", 32), (r"(l|st)(q|fdp)", 16),
          (r"\w+(xvdsx|xvrdx|xsd|fd)", 8), (r"\w+(xvwsx|xvrwx|vewx|iw|xssp|fs)", 4), (r"\w+(xvrhx|vehx|xsih)", 2),
          (r"\w+(xvrbx|vebx|xsib)", 1), (r"(l|st)x?v", 16), ("(l|st)b", 1), ("(l|st)h", 2), ("(l|st)w", 4), ("(l|st)d", 8)]


def register(name):
    """Our name for a register, or None."""
    if match := re.fullmatch(r"vs(\d+)", name):
        return f"{'fv'[int(match[1]) // 32]}{int(match[1]) % 32}"
    return name if re.fullmatch(r"[rfv]\d+", name) else None


def base(name):
    return "-" if name in ("0", "r0") else name


def expected_access(mnemonic, operands):
    """[direction, base, index, offset, width] from objdump's text, or None."""
    if not ACCESS.match(mnemonic):
        return None
    name = re.sub("^p(?!aste)", "", mnemonic)
    direction = "write" if re.match("st|dcbz|paste|hashst", name) else "read"
    width = next(width for pattern, width in WIDTHS if re.match(pattern, name))
    if target := re.search(r",1\s+# (\w+)", operands):
        return [direction, "-", "-", struct.unpack("<q", struct.pack("<Q", int(target[1], 16)))[0], width]
    if displaced := re.search(r"(-?\d+)\((\w+)\)", operands):
        return [direction, base(displaced[2]), "-", int(displaced[1]), width]
    names = operands.split(",")
    first, second = names[name.startswith(("l", "st", "icbt")):][:2]
    if name.endswith("at") or re.search("xvll?$", name):
        return ["read-write" if name.endswith("at") else direction, base(first), "-", 0, width]
    return [direction, *([second, "-"] if base(first) == "-" else [first, second]), 0, width]


def expected_writes(mnemonic, operands, access):
    names = operands.split(",")
    if re.fullmatch(r"x?oris?|or\.?", mnemonic) and names[0] == names[1] and names[2] in ("0", names[0]):
        return set()
    written = [] if NO_DESTINATION.match(mnemonic) else [register(names[0])]
    if re.match(r"p?l(q|xvp|fdp)|d\w+q\.?$", mnemonic) and written[0] and not re.match("dctfix|dxex|dtst|dcmp|dctqpq", mnemonic):
        written.append(f"{written[0][0]}{int(written[0][1:]) | 1}")
    if accumulator := re.fullmatch(r"(?:a|dm)(\d)", names[0]):
        written = [f"f{4 * int(accumulator[1]) + i}" for i in range(4)]
    if access and re.search("ux?$", mnemonic):
        written.append(access[1])
    return set(written) - {None}


@needs(f"{TRIPLE}-objdump")
class Ppc64leObjdump(AgainstObjdump):
    machine, triple, options = "ppc64le", TRIPLE, ["-m", "powerpc:common64", "-EL", "-M", "power10,raw"]

    @staticmethod
    def fault(mnemonic, operands, fields, text):
        is_undecoded = len(fields) > 90  # it clobbers nearly all registers
        if UNSUPPORTED.match(mnemonic) or (mnemonic == "lq" and is_undecoded):  # objdump ignores lq's reserved bits
            return None if is_undecoded else "clobbers all"
        access = expected_access(mnemonic, operands)
        found = None if fields[0] == "-" else fields[:3] + [int(fields[4]), int(fields[5])]
        if found != access:
            return f"accesses {access}"
        writes = expected_writes(mnemonic, operands, access)
        if not writes <= set(fields[6:]):
            return f"writes {writes}"
        if is_undecoded:
            return "is known"
        if access and text.split()[0] != mnemonic.replace("dcbzl", "dcbz"):
            return "has its name"
        return None

    @unittest.skipUnless(LIBC, "needs libc6-ppc64el-cross")
    def test_all_of_libc(self):
        self.assertGreater(self.compare_file(LIBC), 50000)

    @needs(f"{TRIPLE}-gcc")
    def test_code_for_power10(self):
        program = self.compile("unread.c", "-O3", "-mcpu=power10", "-c", compiler=f"{TRIPLE}-gcc")
        self.assertRegex(self.tool(f"{TRIPLE}-objdump", "-d", program), r"\tpl[wd]")
        self.assertGreater(self.compare_file(program), 20)

    def test_random_words(self):
        """Most forms have reserved fields of zeros, which even bits would seldom give."""
        chance = random.Random(1)
        words = []
        for _ in range(WORD_COUNT):
            opcode = chance.choice([4, 19, 31, 31, 31, 59, 60, 63, chance.randrange(2, 64), chance.randrange(2, 64)])
            reserved = sum(bits for bits in [1, 0x1f << 11, 0x1f << 16, 3 << 21, 7 << 23] if chance.random() < 0.3)
            words.append(opcode << 26 | chance.getrandbits(26) & ~reserved)
        (self.folder / "code").write_bytes(struct.pack(f"<{len(words)}I", *words))
        self.assertGreater(self.compare(self.folder / "code"), 5000)

    def test_random_prefixed_words(self):
        chance = random.Random(1)
        words = []
        for _ in range(WORD_COUNT // 4):
            relative = chance.getrandbits(1)
            prefix = chance.choice([relative << 20 | chance.getrandbits(18), 2 << 24 | relative << 20 | chance.getrandbits(18),
                                    1 << 24 | chance.getrandbits(3), 0x39 << 20 | chance.getrandbits(8)])
            words += [1 << 26 | prefix, chance.randrange(2, 64) << 26 | chance.getrandbits(26) & ~(relative * 0x1f << 16)]
        (self.folder / "code").write_bytes(struct.pack(f"<{len(words)}I", *words))
        self.assertGreater(self.compare(self.folder / "code"), 1000)


if __name__ == "__main__":
    main()
