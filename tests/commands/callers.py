"""Each way in which a recording carries callers leads from a lock to its owner."""
import gzip
import random
import re
import struct

import perfdata
import recordings
import support

SP = 0x7ffc0000
SECRET = b"hunter2!"
OWNED, PLAIN = "struct account", "struct spinlock"


def words(*values):
    return b"".join(value if isinstance(value, bytes) else struct.pack("<Q", value) for value in values)


class Scene(recordings.RecordingTest):
    """A sample at the first instruction of take(), in callers.c."""
    prefix = ""

    def start(self, *flags, events=(), identify="mmap"):
        self.program = self.compile("callers.c", "-fcf-protection=none", *flags, compiler=self.prefix + "gcc")
        self.data = perfdata.PerfData(*events)
        image = self.data.map(self.program, identify=identify)
        code = self.tool(self.prefix + "objdump", "-d", "--no-show-raw-insn", self.program)
        found = [re.search(rf"(\w+):\s+(?:call|bl)\s+\w+ <{name}(?:\+0x8)?>\n\s*(\w+):", code)
                 for name in ("take", "inner_relay", "outer_relay")]
        self.calls, self.returns = ([image.at(int(match[group], 16)) for match in found] for group in (1, 2))
        self.ip = image.at("take")

    def types(self, *arguments, **form):
        return self.counts("type", "-i", self.data.write(self.folder / "perf.data", **form), *arguments)

    def dump(self, signature=0):
        first, second, third = self.returns
        if self.data.machine == "aarch64":
            return {"registers": {"pc": self.ip, "sp": SP, "x29": SP + 32, "x30": first},
                    "stack": words(SECRET * 4, 0, second | signature, third, SECRET * 3)}
        if self.data.machine == "ppc64le":
            return {"registers": {"nip": self.ip, "r1": SP, "r31": SP, "link": first},
                    "stack": words(SECRET * 8, second, SECRET * 3, third)}
        return {"registers": {"ip": self.ip, "sp": SP, "bp": SP + 40},
                "stack": words(first, SECRET * 4, 0, second, SECRET * 3, third)}


class Sources(Scene):
    def test_a_stack_dump_in_every_form(self):
        self.start()
        self.data.sample(self.ip, 3, **self.dump())
        for form in {}, {"pipe": True}, {"unfinished": True}:
            self.assertEqual(self.types(**form), {OWNED: 3})
        self.assertEqual(self.types("--no-owners"), {PLAIN: 3})
        self.assertEqual(self.types("--time", "0%-100%"), {OWNED: 3})
        self.assertEqual(self.counts("type", "-i", "perf.data", "-i", "perf.data"), {OWNED: 6})

    def test_debug_frame(self):
        self.start("-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-DONLY_DEBUG_FRAME")
        self.data.sample(self.ip, **self.dump())
        self.assertEqual(self.types(), {OWNED: 1})

    def test_frame_pointers(self):
        self.start()
        self.data.sample(self.ip, 2, callers=self.returns)
        self.data.sample(self.ip, callers=self.returns[1:])
        self.assertEqual(self.types(), {OWNED: 2, PLAIN: 1})

    def test_a_chain_stays_in_its_context(self):
        self.start()
        first, *others = self.returns
        self.data.sample(self.ip, 2, callchain=[perfdata.IN_KERNEL, 2**64 - 2**30, perfdata.IN_USER, self.ip, *self.returns])
        self.data.sample(self.ip, callchain=[perfdata.IN_USER, self.ip, first, perfdata.IN_KERNEL, *others])
        self.data.sample(self.ip, callchain=[perfdata.IN_KERNEL, self.ip, *self.returns])
        self.assertEqual(self.types(), {OWNED: 2, PLAIN: 2})

    def test_branch_records_count_only_as_a_call_stack(self):
        self.start()
        self.data.sample(self.ip, branches=[(call, 0, 0) for call in self.calls])
        self.assertEqual(self.types(), {PLAIN: 1})
        self.data.branch_type = perfdata.CALL_STACK
        self.assertEqual(self.types(), {OWNED: 1})

    def test_each_counter_of_a_group_has_the_callers(self):
        self.start(events=("cycles", "instructions"))
        self.data.sample(self.ip, counters=[5, 7], **self.dump())
        self.assertEqual(self.types(), {OWNED: 2})

    def test_a_dump_that_ends_early(self):
        self.start()
        whole = self.dump()
        sizes = range(0, whole["stack"].index(words(self.returns[2])) + 8)
        for size in sizes:
            self.data.sample(self.ip, **{**whole, "stack": whole["stack"][:size]})
        self.assertEqual(self.types(), {PLAIN: len(sizes)})

    def test_damaged_dumps_and_chains_lose_no_sample(self):
        self.start()
        chance = random.Random(1)
        values = [0, 1, 2**63, 2**64 - 1, SP, SP - 8, SP + 40, self.ip, perfdata.IN_USER, *self.returns[:2]]
        for _ in range(500):
            self.data.sample(self.ip, registers={name: chance.choice([value, *values])
                                                 for name, value in self.dump()["registers"].items()},
                             stack=words(*chance.choices(values, k=12)), callchain=chance.choices(values, k=12))
        self.assertEqual(self.types(), {PLAIN: 500})

    @recordings.needs_perf
    def test_the_copy_of_a_rebuilt_program_with_no_build_id_is_unwound(self):
        self.dtprof("record", self.compile("callers.c", "-Wl,--build-id=none"), "loop")
        before = self.counts("type,typeoff,sym")
        self.assertIn((OWNED, "take"), self.counts("type,sym"))
        self.compile("tallies.c")
        self.assertEqual(self.counts("type,typeoff,sym"), before)

    def test_no_output_holds_bytes_of_the_stack(self):
        self.start()
        self.data.sample(self.ip, **self.dump())
        self.assertEqual(self.types(), {OWNED: 1})
        self.assertIn(SECRET, (self.folder / "perf.data").read_bytes())
        outputs = [self.dtprof("report", "--type", form, text=False).stdout for form in ("--json", "--csv")]
        self.dtprof("report", "--html", "page")
        self.dtprof("report", "--pprof", "profile")
        profile = (self.folder / "profile").read_bytes()
        outputs += [(self.folder / "page").read_bytes(), gzip.decompress(profile)]
        outputs += [path.read_bytes() for path in (self.folder / "cache").rglob("*") if path.is_file()]
        number = int.from_bytes(SECRET, "little")
        for output in outputs:
            for spelling in SECRET, b"%d" % number, b"%x" % number:
                self.assertNotIn(spelling, output)


@support.needs("aarch64-linux-gnu-gcc")
class Arm64(Scene):
    prefix = "aarch64-linux-gnu-"

    def test_signed_return_addresses(self):
        self.start()
        for signature in 0, 0x5a << 48:
            self.data.sample(self.ip, **self.dump(signature))
        for form in {}, {"unfinished": True}:
            self.assertEqual(self.types(**form), {OWNED: 2})

    def test_the_link_register_has_the_caller_of_a_leaf(self):
        self.start()
        self.data.sample(self.ip, callers=self.returns[1:], registers={"x30": self.returns[0]})
        self.assertEqual(self.types(), {OWNED: 1})


@support.needs("powerpc64le-linux-gnu-gcc")
class Ppc64le(Scene):
    prefix = "powerpc64le-linux-gnu-"

    def start(self, *flags):
        super().start(*flags)
        code = self.tool(self.prefix + "objdump", "--disassemble=take", self.program)
        start, store = re.search(r"(\w+) <take>:.*?(\w+):[^\n]*\tstw ", code, re.S).groups()
        self.ip += int(store, 16) - int(start, 16)

    def test_a_stack_dump(self):
        self.start()
        self.data.sample(self.ip, **self.dump())
        for form in {}, {"unfinished": True}:
            self.assertEqual(self.types(**form), {OWNED: 1})

    def test_the_link_register_is_in_the_chain(self):
        self.start()
        self.data.sample(self.ip, callers=self.returns)
        self.assertEqual(self.types(), {OWNED: 1})

    def test_a_leaf_with_a_frame_has_a_stale_return_address(self):
        self.start("-O0")
        first, *others = self.returns
        self.data.sample(self.ip, callers=[first, others[-1], *others])
        self.assertEqual(self.types(), {OWNED: 1})

    def test_a_saved_link_register_is_stale(self):
        self.start("-O0", "-fstack-protector-all")
        self.data.sample(self.ip, callers=[self.returns[-1], *self.returns])
        self.assertEqual(self.types(), {OWNED: 1})


support.main()
