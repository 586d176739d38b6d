"""The benchmark's recordings. Each function writes one, and its docstring describes it."""
import functools
import pathlib
import random
import re
import shutil
import subprocess
import sys

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "accuracy"))
import recording  # noqa: E402

KERNEL_RECORDING = HERE / "kernel-cpu-clock.data"


@functools.lru_cache(maxsize=None)
def provide(script, *arguments):
    return pathlib.Path(subprocess.check_output([HERE / script, *arguments], text=True).strip())


def vmlinux():
    return next(provide("get-kernel").glob("usr/lib/debug/boot/vmlinux-*"))


def program(name):
    return provide("../accuracy/build-corpus", name) / name


def member_accesses(name):
    with open(f"{program(name)}.truth") as truth:
        return [int(line.split()[0], 16) for line in truth]


def next_recording(data):
    return data.with_name(data.name.removesuffix(".tmp") + ".next")


def write_scattered_samples(data, elf, count):
    """One sample on each of so many memory instructions, and a next recording with another draw of them."""
    listing = subprocess.check_output(["objdump", "-d", "-j", ".text", "--no-show-raw-insn", elf], text=True)
    found = re.findall(r"(?m)^ *([0-9a-f]+):\t(?!lea|nop|cs |data16)[^<\n]*\(", listing)
    for seed, path in (1, data), (2, next_recording(data)):
        recording.write(path, elf, ((int(address, 16), 1) for address in random.Random(seed).sample(found, count)))


def write_lua_samples(data, count):
    generator = random.Random(1)
    hot = generator.sample(member_accesses("lua"), 2000)
    recording.write(data, program("lua"), ((address, 1) for address in generator.choices(hot, k=count)))


def record_sqlite(data, *options):
    with open(HERE / "workload.sql") as script:
        subprocess.run(["perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "10000", *options, "-o", data,
                        program("sqlite")], stdin=script, stdout=subprocess.DEVNULL, check=True)


def kernel(data):
    """A real system-wide recording: 63,265 samples, a 588 MB vmlinux."""
    shutil.copyfile(KERNEL_RECORDING, data)


def sqlite(data):
    """A real recording of SQLite running workload.sql."""
    record_sqlite(data)


def calls(data):
    """The same, with each sample's registers and the top of its stack."""
    record_sqlite(data, "--call-graph", "dwarf,1024")


def fleet(data):
    """As merged from many machines: 20,000 memory instructions from all over the kernel."""
    write_scattered_samples(data, vmlinux(), 20_000)


def giant(data):
    """2,000 memory instructions in Ceph's storage daemon, which has 600 MB of compressed C++ DWARF."""
    write_scattered_samples(data, provide("get-ceph"), 2000)


def cxx(data):
    """Every member access in RE2, which is C++."""
    recording.write(data, program("re2"), ((address, 1) for address in member_accesses("re2")))


def long(data):
    """10 million samples (400 MB) on 2,000 of Lua's member accesses."""
    write_lua_samples(data, 10_000_000)


def short(data):
    """A tenth of the samples of `long`."""
    write_lua_samples(data, 1_000_000)


def squad(data):
    """About a tenth of the functions of `fleet`."""
    write_scattered_samples(data, vmlinux(), 1_100)


ALL = {workload.__name__: workload for workload in (kernel, sqlite, calls, fleet, giant, cxx, long, squad, short)}


def require(name):
    """The recording's path. Makes it, unless an earlier run has."""
    data = provide("get-perf").parent.parent / "bench" / f"{name}.data"
    if not data.exists():
        data.parent.mkdir(exist_ok=True)
        unfinished = data.with_suffix(".data.tmp")
        ALL[name](unfinished)
        unfinished.rename(data)
    return data


def report_arguments(name, data):
    needs_kernel = ALL[name] in (kernel, fleet, squad)
    return ["report", "-i", data, "-s", "type,typeoff", "--stdio", *(["-k", vmlinux()] if needs_kernel else [])]
