"""Writes perf.data files with an Arm SPE trace, which both perf and dtprof read.

    data = SpeData()
    data.map_range("/opt/one", 0x1000, 0x1000)
    data.piece(data.operation(0x1000, address=0x7000, context=PID), cpu=1)
"""
import struct

from perfdata import ADDR, AUXTRACE, DATA_SRC, PID, WEIGHT, PerfData, padded

AUX, ITRACE_START, SWITCH, SWITCH_CPU_WIDE, AUXTRACE_INFO, TIME_CONV = 11, 12, 14, 15, 70, 79
TRUNCATED, PARTIAL, COLLISION = 1, 4, 8
NEOVERSE_N1, NEOVERSE_V2, AMPERE_ONE, OTHER_CORE = 0x413fd0c1, 0x410fd4f0, 0xc00fac40, 0x480fd010
LOAD, STORE, BRANCH = b"\x49\x00", b"\x49\x01", b"\x4a\x01"
L1_ACCESS, L1_MISS, SNOOPED = 1 << 2, 1 << 3, 1 << 23
PMU, NONE = 9, 0xffffffff
# A counter of 25 MHz, so that a tick is 40 ns.
SHIFT, MULTIPLIER, TICK = 20, 40 << 20, 40


class SpeData(PerfData):
    def __init__(self, cores=(NEOVERSE_N1,) * 4, version=2, clock=(SHIFT, MULTIPLIER, 0), reported=0, **options):
        """`clock` is TIME_CONV's numbers, or None; `reported` is the events that the cores can filter by."""
        super().__init__("arm_spe_0//", "dummy:u", machine="aarch64", **options)
        self.fields[0] |= ADDR | DATA_SRC | WEIGHT
        self.cores, self.offsets = cores, {}
        metadata = [PMU, 1] if version == 1 else [2, 4, PMU, len(cores)] + [
            word for cpu, midr in enumerate(cores) for word in (0x1010101010101010, cpu, 4, midr, PMU, 256, reported)]
        self.records.insert(0, self.record(AUXTRACE_INFO, 0, self.pack("II", 4, 0) + self.words(metadata)))
        if clock:
            flags = padded(b"\1\1") if len(clock) > 3 else b""
            self.records.insert(0, self.record(TIME_CONV, 0, self.words(clock) + flags))

    def attributes(self, event):
        attributes = super().attributes(event)
        return attributes if event else self.pack("I", PMU) + attributes[4:]

    def features(self):
        return {**super().features(), 9: self.string(f"{self.cores[0]:#018x}")}

    def operation(self, ip, kind=LOAD, *, address=0, latency=1, events=0, source=None, context=None, time=None,
                  is_timed=True, extra=b""):
        """The bytes of one record."""
        level = 0xc0 if ip >> 63 else 0x80
        packets = struct.pack("<BQ", 0xb0, ip % 2**56 | level << 56)
        if context is not None:
            packets += struct.pack("<BI", 0x65, context)
        packets += kind + (struct.pack("<BI", 0x62, events) if events >> 16 else struct.pack("<BH", 0x52, events))
        packets += struct.pack("<BHBH", 0x99, 7, 0x98, latency)
        if kind != BRANCH:
            packets += struct.pack("<BQ", 0xb2, address)
        if source is not None:
            packets += struct.pack("<BB", 0x43, source)
        return packets + extra + (struct.pack("<BQ", 0x71, self.tick(time) // TICK) if is_timed else b"\1")

    def piece(self, trace, cpu=0, tid=NONE, offset=None):
        """Bytes from a processor's buffer, or with cpu=NONE from a thread's."""
        index = tid % 64 if cpu == NONE else cpu
        offset = self.offsets.get(index, 0) if offset is None else offset
        self.offsets[index] = offset + len(trace)
        self.records.append(self.record(AUXTRACE, 0, self.pack("QQQIIII", len(trace), offset, 0, index, tid, cpu, 0)) + trace)

    def add_on(self, cpu, kind, misc, body, pid, tid):
        self.records.append(self.record(kind, misc, body + self.pack("IIQQQ", pid, tid, self.tick(None), cpu, 2)))

    def switch(self, cpu, pid, tid):
        """As in a recording of the whole machine."""
        self.add_on(cpu, SWITCH_CPU_WIDE, 1 << 13, self.pack("II", pid, tid), 0, 0)

    def losses(self, flags):
        self.add(AUX, 0, self.words([0, 0, flags]), PID, PID)
