"""Writes hwpmc logs, as FreeBSD 13 (version 9) and 14 (version 10) do."""
import struct

KERNEL = 0xffffffff
AMD64, ARM64 = 0x98, 0x602
RATE = 65536
STAMPS_A_SECOND = 2_000_000_000


def text(name, size=0):
    return (str(name).encode() + b"\0").ljust(size, b"\0")


class PmcLog:
    def __init__(self, version=10, processor=AMD64):
        self.version, self.stamp, self.records = version, STAMPS_A_SECOND, []
        self.add(3, struct.pack("<IIQ16x64x", version << 24 | 3 << 16, processor,
                                STAMPS_A_SECOND if processor == AMD64 else 0))
        self.allocate(1, 0x2a)

    def add(self, kind, body=b""):
        body += bytes(-len(body) % 8)
        self.stamp += 1000
        self.records.append(struct.pack("<HBB4xQ", 16 + len(body), kind, 0xee, self.stamp) + body)

    def allocate(self, pmc, event, rate=RATE):
        self.add(5, struct.pack("<III4xQ", pmc, event, 0x80, rate))

    def allocate_software(self, pmc, name, rate=None):
        body = struct.pack("<III4x", pmc, 0x20000, 0x80) + (struct.pack("<Q", rate) if rate else b"")
        self.add(17, (body + text(name, 64))[:80])

    def attach(self, path, pid=100):
        self.add(6, struct.pack("<II", 1, pid) + text(path))

    def exec(self, path, pid=100, entry=0, interpreter_base=0, base=0):
        addresses = [entry] if self.version == 9 else [interpreter_base, base]
        self.add(9, struct.pack(f"<II{len(addresses)}Q", pid, 1, *addresses) + text(path))

    def fork(self, parent, child):
        self.add(11, struct.pack("<II", parent, child))

    def exit(self, pid):
        self.add(12, struct.pack("<I4x", pid))

    def map_in(self, path, start, pid=100, page_shift=0):
        self.add(14, struct.pack("<IIQ", pid, page_shift, start) + text(path))

    def map_out(self, start, end, pid=100):
        self.add(15, struct.pack("<I4xQQ", pid, start, end))

    def sample(self, *chain, pid=100, tid=100100, pmc=1, cpu=0, flags=None):
        flags = int(not chain[0] >> 63) if flags is None else flags
        self.add(16, struct.pack(f"<IIII{len(chain)}Q", pid, tid, pmc, cpu << 16 | flags, *chain))

    def name_thread(self, name, tid, pid=100):
        self.add(18, struct.pack("<II8x", tid, pid) + text(name, 20))

    def name_process(self, name, pid=100):
        self.add(20, struct.pack("<I4x", pid) + text(name, 20))

    def data(self):
        return b"".join(self.records) + struct.pack("<HBB4xQ", 16, 1, 0xee, self.stamp + 1)
