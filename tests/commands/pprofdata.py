"""Writes profiles in pprof's two formats, with samples wherever a test wants them."""
import gzip
import os
import struct

import perfdata

CPU = (("samples", "count"), ("cpu", "nanoseconds"))
PERIOD = 10_000_000


def varint(value):
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values):
    """Its fields are numbered from 1."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1))


class Profile:
    def __init__(self, types=CPU, time=0):
        self.types, self.time = types, time
        self.mappings, self.stacks, self.functions = [], [], {}

    def map(self, program, base=0x550000000000, path=None, build_id=None):
        image = perfdata.Image(program)
        image.bias = base if image.is_relocatable else 0
        for offset, address, size in image.code():
            start = image.bias + address
            self.mappings.append((start, start + size + -size % 4096, offset, path or image.path,
                                  image.build_id().hex() if build_id is None else build_id, os.stat(program).st_ino))
        return image

    def sample(self, *addresses, count=1):
        self.stacks.append((count, addresses))

    def name(self, address, function, start_line=0):
        """Says that the address is in a Go function."""
        self.functions[address] = function, start_line

    def proto(self, packed=True):
        """In the order in which pprof writes."""
        strings = {"": 0}

        def text(string):
            return strings.setdefault(string, len(strings))

        def repeated(number, values):
            return field(number, b"".join(map(varint, values))) if packed else b"".join(
                field(number, value) for value in values)

        ids = {address: 1000 - address % 7 + 10 * number
               for number, address in enumerate(sorted({address for _, stack in self.stacks for address in stack}))}
        parts = [field(1, message(text(name), text(unit))) for name, unit in self.types]
        for count, stack in self.stacks:
            values = [count * PERIOD if unit == "nanoseconds" else count for _, unit in self.types]
            parts.append(field(2, repeated(1, [ids[address] for address in stack]) + repeated(2, values)))
        for number, (start, limit, offset, path, build_id, _) in enumerate(self.mappings, 1):
            parts.append(field(3, message(number, start, limit, offset, text(path), text(build_id))))
        for address, number in ids.items():
            mapping = next((n for n, (start, limit, *_) in enumerate(self.mappings, 1) if start <= address < limit), 0)
            lines = [message(number, 12)] if address in self.functions else []
            parts.append(field(4, message(number, mapping, address, *lines)))
            if lines:
                function, start_line = self.functions[address]
                parts.append(field(5, message(number, text(function), 0, text("main.go"), start_line)))
        period = field(11, message(*map(text, self.types[-1] if self.types != CPU[:1] else CPU[1]))) + field(12, PERIOD)
        return b"".join(parts + [field(6, string.encode()) for string in strings]) + period + field(9, self.time)

    def gzipped(self):
        return gzip.compress(self.proto(), mtime=0)

    def gperftools(self):
        words = [0, 3, 0, PERIOD // 1000, 0]
        for count, stack in self.stacks + [(0, [0])]:
            words += [count, len(stack), *stack]
        maps = "".join(f"{start:08x}-{limit:08x} r-xp {offset:08x} 00:00 {inode:<11} {path}\n"
                       for start, limit, offset, path, _, inode in self.mappings)
        return struct.pack(f"<{len(words)}Q", *words) + maps.encode()
