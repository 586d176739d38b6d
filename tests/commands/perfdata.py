"""Writes perf.data files with chosen samples, which both perf and dtprof read.

    data = PerfData()                               # one event, cycles, and one process
    program = data.map(path)                        # the code of a compiled ELF file
    data.sample(program.at("send"), count=10)       # exact; exact=False gives a late sample
    data.sample(program.at(0x11c4), tid=2, cpu=1, address=0x7000, weight=30, source=LOAD | L1_HIT)
    data.sample(program.at(0x11c4), registers={"di": 0x7000}, branches=[(source, target, cycles)])
    data.write(folder / "perf.data")                # or pipe=True, compress=81, unfinished=True

An event records the fields that any of its samples was given. Time advances by a microsecond with
each record, unless a record is given its own.
"""
import os
import pathlib
import struct
import subprocess

PID = 4242
KERNEL, USER = 1, 2
MMAP, LOST, COMM, FORK, SAMPLE, MMAP2, FINISHED_ROUND, AUXTRACE = 1, 2, 3, 7, 9, 10, 68, 71
CGROUP, COMPRESSED, COMPRESSED2 = 19, 81, 83

# Data sources: an operation | a level, and optionally | a snoop result | a TLB result.
LOAD, STORE = 0x02, 0x04
L1_HIT, LFB_HIT, L2_HIT, L3_HIT, RAM_HIT = ((level | 0x02) << 5 for level in (0x08, 0x10, 0x20, 0x40, 0x80))
L1_MISS = (0x08 | 0x04) << 5
SNOOP_NONE, SNOOP_HIT, SNOOP_HITM = 0x02 << 19, 0x04 << 19, 0x10 << 19
TLB_HIT, TLB_MISS = (0x02 | 0x08) << 26, (0x04 | 0x10) << 26

# perf's register numbers, by machine.
REGISTERS = {
    "x86_64": {**{name: number for number, name in enumerate("ax bx cx dx si di bp sp ip".split())},
               **{f"r{number}": number + 8 for number in range(8, 16)}},
    "aarch64": {**{f"x{number}": number for number in range(31)}, "sp": 31, "pc": 32},
    "ppc64le": {**{f"r{number}": number for number in range(32)}, "nip": 32, "link": 36},
}
KINDS = {"cycles": (0, 0), "instructions": (0, 1), "cache-misses": (0, 3), "cpu-clock": (1, 0),
         "task-clock": (1, 1), "page-faults": (1, 2), "dummy": (1, 9)}

IP, TID, TIME, ADDR, READ, CALLCHAIN, CPU, PERIOD = 1, 2, 4, 8, 0x10, 0x20, 0x80, 0x100
RAW, BRANCHES, REGS_USER, STACK_USER, WEIGHT, DATA_SRC = (1 << bit for bit in range(10, 16))
IDENTIFIER, REGS_INTR, WEIGHT_STRUCT = 1 << 16, 1 << 18, 1 << 24
FIELD_OF = {"address": ADDR, "counters": READ, "callchain": CALLCHAIN, "raw": RAW, "branches": BRANCHES,
            "registers": REGS_USER, "stack": STACK_USER, "weight": WEIGHT, "source": DATA_SRC,
            "interrupt_registers": REGS_INTR, "latencies": WEIGHT_STRUCT, "physical": 1 << 19, "cgroup": 1 << 21}
ATTRIBUTES_SIZE = 128
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512  # the markers in a call chain
CALL_STACK = 1 << 11  # a branch_type


def padded(raw, unit=8):
    return raw + bytes(-len(raw) % unit)


def text(string, unit=8):
    return padded(os.fsencode(string) + b"\0", unit)


class Image:
    """An ELF file, and where it is loaded."""

    def __init__(self, path):
        self.path, self.bias, self.symbols = os.path.abspath(path), 0, None
        with open(path, "rb") as elf:
            kind, machine, table, count = struct.unpack("<16xHH12xQ16xH", elf.read(58))
            elf.seek(table)
            self.segments = list(struct.iter_unpack("<IIQQQQQQ", elf.read(56 * count)))
        self.is_relocatable = kind == 3
        self.machine = {62: "x86_64", 183: "aarch64"}.get(machine, "ppc64le")

    def code(self):
        """(file offset, address, size) of each executable segment, from the start of its first page."""
        return [(offset - offset % 4096, address - offset % 4096, size + offset % 4096)
                for kind, flags, offset, address, _, size, _, _ in self.segments if kind == 1 and flags & 1]

    def build_id(self):
        notes = subprocess.check_output(["readelf", "-n", self.path], text=True).partition("Build ID:")[2]
        return bytes.fromhex(notes.split()[0]) if notes else b""

    def at(self, place):
        """The run-time address of an ELF address or of a symbol."""
        if isinstance(place, int):
            return self.bias + place
        if self.symbols is None:
            lines = subprocess.check_output(["nm", "--defined-only", self.path], text=True).splitlines()
            self.symbols = {line.split()[2]: int(line.split()[0], 16) for line in lines}
        return self.bias + self.symbols[place]


class PerfData:
    def __init__(self, *events, comm="workload", machine=None, line_size=None, release=None, order="<"):
        """The machine is that of the first file mapped, unless it is given; `order` is the byte order."""
        self.events = list(events or ["cycles"])
        self.machine, self.line_size, self.release, self.order = machine, line_size, release, order
        self.fields = [IDENTIFIER | IP | TID | TIME | CPU | PERIOD for _ in self.events]
        self.is_precise = [False for _ in self.events]
        self.masks = {"registers": 0, "interrupt_registers": 0}
        self.records, self.build_ids = [], []
        self.branch_type = 8  # PERF_SAMPLE_BRANCH_ANY
        self.time, self.next_base = 0, 0x550000000000
        self.comm(comm)

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def words(self, values):
        return self.pack(f"{len(values)}Q", *values)

    def record(self, kind, misc, body):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def tick(self, time):
        self.time = self.time + 1000 if time is None else time
        return self.time

    def add(self, kind, misc, body, pid=PID, tid=PID, time=None):
        """Any record of the kernel's but a sample."""
        self.records.append(self.record(kind, misc, body + self.pack("IIQQQ", pid, tid, self.tick(time), 0, 1)))

    def comm(self, name, pid=PID, tid=None, is_exec=False, time=None):
        self.add(COMM, is_exec << 13, self.pack("II", pid, tid or pid) + text(name), pid, tid or pid, time)

    def fork(self, pid, tid=None, parent=PID, time=None):
        """A new process, or with the parent's pid a new thread."""
        self.add(FORK, 0, self.pack("IIIIQ", pid, parent, tid or pid, parent, time or self.time), parent, parent, time)

    def map_range(self, path, start, size, offset=0, pid=PID, mode=USER, identity=None, build_id=None, time=None,
                  is_shared=False):
        """`identity` is (major, minor, inode, generation)."""
        which = struct.pack("B3x20s", len(build_id), build_id) if build_id else self.pack("IIQQ", *identity or [0] * 4)
        pid = 0xffffffff if mode == KERNEL else pid
        self.add(MMAP2, mode | bool(build_id) << 14,
                 self.pack("IIQQQ", pid, pid, start, size, offset) + which
                 + self.pack("II", 5, 1 if is_shared else 2) + text(path),
                 pid, pid, time)

    def map(self, path, pid=PID, base=None, identify=None, name=None, time=None):
        """Maps a program or library. `identify` is None, "inode", "mmap" (its build id) or "header" (likewise)."""
        image = Image(path)
        self.machine = self.machine or image.machine
        if image.is_relocatable:
            image.bias = base or self.next_base
            self.next_base += 1 << 32
        status = os.stat(path)
        identity = (os.major(status.st_dev), os.minor(status.st_dev), status.st_ino, 0)
        for offset, address, size in image.code():
            self.map_range(name or image.path, image.bias + address, size, offset, pid, time=time,
                           identity=identity if identify == "inode" else None,
                           build_id=image.build_id() if identify == "mmap" else None)
        if identify == "header":
            self.build_ids.append((name or image.path, USER, image.build_id()))
        return image

    def map_kernel(self, path, slide=0x1e000000, anchor="_text"):
        """Maps a vmlinux, moved as KASLR does."""
        image = Image(path)
        self.machine, image.bias = self.machine or image.machine, slide
        end = image.at(max(address + size for _, address, size in image.code()))
        start = image.at(anchor)
        self.map_range("[kernel.kallsyms]" + anchor, start, end - start, start, mode=KERNEL)
        return image

    def sample(self, ip, count=1, *, event=0, period=1, exact=True, pid=PID, tid=None, cpu=0, time=None, mode=None,
               **extras):
        """`event` is a name or an index. `extras` are those of FIELD_OF:

        registers, interrupt_registers   {name or number: value}
        callers                          return addresses, the innermost first; they make a `callchain`
        stack                            bytes from the stack pointer on; `registers` must have that and the ip
        branches                         [(source, target, cycles)], the latest first
        counters                         a running total for each event, as in leader sampling
        latencies                        (access, instruction), as PERF_SAMPLE_WEIGHT_STRUCT
        """
        event = event if isinstance(event, int) else self.events.index(event)
        self.is_precise[event] |= exact
        if "callers" in extras:
            extras["callchain"] = [IN_KERNEL if ip >> 63 else IN_USER, ip, *extras.pop("callers")]
        for name in extras:
            self.fields[event] |= FIELD_OF[name]
        for name in self.masks.keys() & extras.keys():
            numbers = REGISTERS[self.machine or "x86_64"]
            extras[name] = {numbers.get(register, register): value for register, value in extras[name].items()}
            self.masks[name] |= sum(1 << number for number in extras[name])
        misc = (mode or (KERNEL if ip >> 63 else USER)) | exact << 14
        for _ in range(count):
            self.records.append((event, misc, ip, pid, pid if tid is None else tid, self.tick(time), cpu, period, extras))

    def cgroup(self, number, path):
        self.add(CGROUP, 0, self.words([number]) + text(path))

    def lost(self, count):
        self.add(LOST, 0, self.words([1, count]))

    def trace(self, payload):
        """Trace data, as of Intel PT."""
        self.records.append(self.record(AUXTRACE, 0, self.words([len(payload), 0, 0, 0, 0])) + payload)

    def finish_round(self):
        self.records.append(self.record(FINISHED_ROUND, 0, b""))

    def encode_field(self, name, value):
        if name == "counters":
            return self.words([len(value or [])] + [word for pair in zip(value or [], range(1, 99)) for word in pair])
        if name == "callchain":
            return self.words([len(value or []), *(value or [])])
        if name == "raw":
            raw = padded(bytes(4) + (value or b""))[4:]
            return self.pack("I", len(raw)) + raw
        if name == "branches":
            shift = 4 if self.order == "<" else 44
            return self.words([len(value or [])] + [word for source, target, cycles in value or []
                                                    for word in (source, target, cycles << shift)])
        if name in self.masks:
            numbers = [number for number in range(64) if self.masks[name] >> number & 1]
            return self.words([2] + [value.get(number, 0) for number in numbers] if value else [0])
        if name == "stack":
            return self.words([len(padded(value))]) + padded(value) + self.words([len(value)]) if value else bytes(8)
        if name == "latencies":
            return self.words([value[0] | value[1] << 32 if value else 0])
        return self.words([value or 0])

    def encode(self, record):
        if isinstance(record, bytes):
            return record
        event, misc, ip, pid, tid, time, cpu, period, extras = record

        def optional(*names):
            return b"".join(self.encode_field(name, extras.get(name)) for name in names
                            if self.fields[event] & FIELD_OF[name])

        return self.record(SAMPLE, misc, self.pack("QQIIQ", event + 1, ip, pid, tid, time) + optional("address")
                           + self.pack("IIQ", cpu, 0, period)
                           + optional("counters", "callchain", "raw", "branches", "registers", "stack", "weight",
                                      "latencies", "source", "interrupt_registers", "physical", "cgroup"))

    def attributes(self, event):
        kind, config = KINDS.get(self.events[event].split(":")[0], (4, 0x1cd + event))
        fields = self.fields[event]
        flags = 1 << 18 | (3 << 15 if self.is_precise[event] and kind != 1 else 0)
        if self.order == ">":
            flags = int(f"{flags:064b}"[::-1], 2)
        reads_group = any(other & READ for other in self.fields)
        return self.pack("IIQQQQQ24xQQIIQ24x", kind, ATTRIBUTES_SIZE, config, 1, fields, 0xc if reads_group else 4,
                         flags, self.branch_type if fields & BRANCHES else 0, self.masks["registers"], 0, 0,
                         self.masks["interrupt_registers"])

    def string(self, string):
        return self.pack("I", len(text(string, 64))) + text(string, 64)

    def build_id_records(self):
        return b"".join(self.record(67, mode | 1 << 15, padded(self.pack("i20sB3x", -1, build_id, len(build_id)) + text(path, 1)))
                        for path, mode, build_id in self.build_ids)

    def features(self):
        names = self.pack("II", len(self.events), ATTRIBUTES_SIZE) + b"".join(
            self.attributes(event) + self.pack("I", 1) + self.string(name) + self.words([event + 1])
            for event, name in enumerate(self.events))
        found = {3: self.string("host"), 6: self.string(self.machine or "x86_64"), 7: self.pack("II", 64, 64), 12: names}
        if self.release:
            found[4] = self.string(self.release)
        if self.line_size:
            found[20] = self.pack("6I", 1, 1, 1, self.line_size, 64, 8) + b"".join(map(self.string, ("Data", "32K", "0")))
        if any(fields & BRANCHES for fields in self.fields):
            found[15] = b""
        return found

    def compressed(self, data, kind, chunk=1000):
        """One zstd stream, cut into records with no regard for the records inside."""
        packed = subprocess.run(["zstd", "-qc"], input=data, stdout=subprocess.PIPE, check=True).stdout
        pieces = [packed[at:at + chunk] for at in range(0, len(packed), chunk)]
        return b"".join(self.record(kind, 0, piece if kind == COMPRESSED else self.words([len(piece)]) + padded(piece))
                        for piece in pieces)

    def pipe_form(self, data, features):
        return (self.words([0x32454c4946524550, 16])
                + b"".join(self.record(64, 0, self.attributes(event) + self.words([event + 1]))
                           for event in range(len(self.events)))
                + b"".join(self.record(80, 0, self.words([number]) + padded(features[number]))
                           for number in sorted(features))
                + self.build_id_records() + data)

    def file_form(self, data, features, unfinished):
        if self.build_ids:
            features[2] = self.build_id_records()
        count, entry = len(self.events), ATTRIBUTES_SIZE + 16
        table = 104 + 8 * count
        start = table + entry * count
        head = self.words([0x32454c4946524550, 104, entry, table, entry * count, start, 0 if unfinished else len(data),
                           0, 0, sum(1 << number for number in features), 0, 0, 0, *range(1, count + 1)])
        head += b"".join(self.attributes(event) + self.words([104 + 8 * event, 8]) for event in range(count))
        sections, contents = b"", b""
        for number in sorted(features):
            sections += self.words([start + len(data) + 16 * len(features) + len(contents), len(features[number])])
            contents += features[number]
        return head + data + (b"" if unfinished else sections + contents)

    def to_bytes(self, pipe=False, compress=None, unfinished=False):
        """`compress` is COMPRESSED or COMPRESSED2, and needs zstd; `unfinished` is as after kill -9."""
        data, features = b"".join(map(self.encode, self.records)), self.features()
        if compress:
            data, features[27] = self.compressed(data, compress), self.pack("5I", 0, 1, 1, 1, 1 << 26)
        return self.pipe_form(data, features) if pipe else self.file_form(data, features, unfinished)

    def write(self, path, **form):
        pathlib.Path(path).unlink(missing_ok=True)  # perf makes a new file too
        pathlib.Path(path).write_bytes(self.to_bytes(**form))
        return path

    def write_directory(self, path, parts=2):
        """As `perf record --threads` does: the samples of each CPU go to one of the files."""
        path = pathlib.Path(path)
        path.mkdir()
        changes = b"".join(record for record in self.records if isinstance(record, bytes))
        (path / "data").write_bytes(self.file_form(changes, {**self.features(), 24: self.words([1])}, False))
        for part in range(parts):
            (path / f"data.{part}").write_bytes(b"".join(
                self.encode(record) for record in self.records
                if not isinstance(record, bytes) and record[6] % parts == part))
        return path
