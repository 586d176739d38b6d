"""Programs that have BTF in place of DWARF."""
import json
import platform
import struct
import unittest

import support
from perfdata import L1_HIT, L3_HIT, LOAD, SNOOP_HITM, STORE, PerfData

SOURCE = """
#define APART __attribute__((noipa))
struct link { struct link *next, *prev; };
struct leaf { long id; int value; };
struct job {
	struct leaf *leaf;
	unsigned ready : 1, kind : 3;
	int (*run)(const char *, ...);
	short steps[2][3];
	long hits __attribute__((aligned(64)));
};
struct timer { long due; int period; short slack; char mode; struct link link; };
struct wheel { long now; int size; short shift; char state; long slots[37]; int last; };
struct wheel main_wheel;
APART int value_of(struct job *job) { return job->leaf->value + job->ready; }
APART long start_timer(struct timer *timer) { return timer->due; }
APART int turn(struct wheel *wheel) { return wheel->size; }
APART long next_timer(struct link *link)
{
	struct timer *timer = (void *)((char *)link - __builtin_offsetof(struct timer, link));
	return timer->due + timer->period + timer->slack + timer->mode;
}
APART long read_wheel(void) { return main_wheel.now + main_wheel.shift + main_wheel.last; }
APART long opaque(void *data) { return *(long *)data; }
int main(void) { return 0; }
"""
TWIN = """
struct NAME { long NAME_id, NAME_size; };
static __attribute__((noipa)) long size_of(struct NAME *p) { return p->NAME_size; }
long use_NAME(void *p) { return size_of(p) + 1; }
"""
INT, POINTER, ARRAY, STRUCT, TYPEDEF = (kind << 24 for kind in (1, 2, 3, 4, 8))


class BtfTest(support.CommandTest):
    def convert(self, name, *options):
        # pahole adds the section with llvm-objcopy, unless it is given another.
        self.tool("env", "LLVM_OBJCOPY=objcopy", "pahole", "-J", *options, name)
        self.tool("objcopy", "--strip-debug", name)

    def rows(self, function, *arguments):
        rows = map(json.loads, self.dtprof("resolve", "--all", "--json", *arguments).stdout.splitlines())
        rows = [row for row in rows if row.get("function") == function]
        self.assertTrue(rows)
        return rows


@support.needs("pahole", "objcopy")
class Program(BtfTest):
    def build(self, *sources):
        names = [f"{number}.c" for number in range(len(sources))]
        for name, source in zip(names, sources):
            (self.folder / name).write_text(source)
        self.tool("gcc", "-O2", "-g", "-fcf-protection=none", *names, "-o", "program")
        self.convert("program")

    def members(self, function):
        return {(row["type"], row["member"], row.get("guessed", False))
                for row in self.rows(function, "program") if row.get("member")}

    def test_a_signature_leads_to_members(self):
        self.build(SOURCE)
        self.assertEqual(self.members("value_of"), {
            ("struct job", "leaf", False), ("struct job", "ready", False), ("struct leaf", "value", False)})

    def test_containers_and_globals_are_guessed(self):
        self.build(SOURCE)
        self.assertEqual(self.members("next_timer"),
                         {("struct timer", name, True) for name in ("due", "period", "slack", "mode")})
        self.assertEqual({row[:2] for row in self.members("read_wheel")},
                         {("struct wheel", name) for name in ("now", "shift", "last")})

    def test_one_access_is_too_little_for_a_guess(self):
        self.build(SOURCE)
        self.assertEqual(self.members("opaque"), set())

    def test_static_functions_of_one_name_do_not_share_a_signature(self):
        self.build(SOURCE, TWIN.replace("NAME", "apple"), TWIN.replace("NAME", "train"))
        self.assertEqual(self.members("size_of"), set())

    def test_layout_and_sharing(self):
        self.build(SOURCE + "APART void stop(struct timer *timer) { timer->period = 0; }")
        data = PerfData()
        program = data.map(self.folder / "program")
        for _ in range(50):
            data.sample(program.at("start_timer"), tid=1, cpu=1, address=0x10000, source=LOAD | L3_HIT | SNOOP_HITM)
            data.sample(program.at("stop"), tid=2, cpu=2, address=0x10008, source=STORE | L1_HIT)
        data.write(self.folder / "perf.data")
        layout = self.dtprof("layout", "timer").stdout
        for declaration in "short int slack;", "int period __attribute__((aligned(64)));":
            self.assertIn(declaration, layout)
        self.assertEqual([(found["kind"], found["type"], found["members"]) for found in self.json("sharing")["findings"]],
                         [("false", "struct timer", ["due", "period"])])

    def test_damage_is_named(self):
        def btf(*words):
            size = 4 * len(words)
            return struct.pack(f"<HBB5I{len(words)}I", 0xEB9F, 1, 0, 24, 0, size, size, 3, *words) + b"\0a\0"

        self.build(SOURCE)
        cases = {
            "no header": b"\xff" * 64,
            "cut short": btf(1, INT, 4, 32)[:30],
            "a typedef of itself": btf(1, TYPEDEF, 1),
            "a struct in itself": btf(1, STRUCT | 1, 8, 1, 1, 0),
            "a missing type": btf(0, POINTER, 99),
            "a missing name": btf(99, INT, 4, 32),
            "a member past the end": btf(1, INT, 4, 32, 1, STRUCT | 1, 4, 1, 1, 800),
            "a huge array": btf(1, INT, 4, 32, 0, ARRAY, 0, 1, 1, 2**32 - 1, 0, ARRAY, 0, 2, 1, 2**32 - 1),
        }
        for name, section in cases.items():
            with self.subTest(name):
                (self.folder / "section").write_bytes(section)
                self.tool("objcopy", "--update-section", ".BTF=section", "program", "damaged")
                result = self.dtprof("resolve", "--all", "damaged", status=1)
                self.assertRegex(result.stderr, "damaged has (damaged BTF|BTF that is damaged)")
                self.assertEqual(result.stdout, "")


@unittest.skipUnless(platform.machine() == "x86_64", "the kernel is built for x86-64")
@support.needs("pahole", "objcopy")
class Kernel(BtfTest):
    def setUp(self):
        super().setUp()
        self.compile("btf_kernel.c", "-fno-pie", "-no-pie", "-mcmodel=kernel", "-nostdlib",
                     "-Wl,-Ttext-segment=0xffffffff81000000,--entry=tcp_end", output="vmlinux")
        self.convert("vmlinux")

    def build_module(self):
        self.compile("btf_kernel.c", "-DMODULE", "-c", output="ring.ko")
        self.convert("ring.ko", "--btf_base=vmlinux")

    def test_idioms(self):
        for function, member in {
            "tcp_end": ("struct tcp_skb_cb", "end_seq"),
            "skip_end": ("struct sk_buff", "cb[]"),
            "ip_hops": ("struct iphdr", "ttl"),
            "ip6_hops": ("struct ipv6hdr", "hop_limit"),
            "enabler": ("struct paravirt_patch_template", "irq_enable"),
            "last_device": ("struct list_head", "prev"),
        }.items():
            with self.subTest(function):
                last = [row for row in self.rows(function, "vmlinux") if row.get("member")][-1]
                self.assertEqual((last["type"], last["member"]), member)

    def test_a_modules_types_continue_its_kernels(self):
        self.build_module()
        rows = self.rows("first_head", "-k", "vmlinux", "ring.ko")
        self.assertEqual([(row["type"], row["member"]) for row in rows if row.get("member")],
                         [("struct ring", "first"), ("struct sk_buff", "head")])

    def test_a_module_with_a_base_of_its_own_gets_no_types_from_the_kernel(self):
        self.build_module()
        (self.folder / "base").write_bytes(bytes(24))
        self.tool("objcopy", "--add-section", ".BTF.base=base", "ring.ko")
        result = self.dtprof("resolve", "--all", "-k", "vmlinux", "ring.ko")
        self.assertIn(".BTF.base", result.stderr)
        self.assertNotIn("struct", result.stdout)


support.main()
