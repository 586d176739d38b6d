"""Go and Rust in what users read: names, declarations, advice and owners."""
import csv
import json
import os
import re
import struct
import subprocess

from members import MembersTest
from recordings import needs_perf
from support import PROGRAMS, main, needs

OBJECT = 0xc000010000


@needs("go")
class GoTest(MembersTest):
    source, machine, tools = "layout.go", "amd64", ""

    def setUp(self):
        super().setUp()
        self.program = self.build_go(PROGRAMS / self.source, "program")
        self.start("cycles")

    def build_go(self, source, output, *flags):
        self.tool("go", "build", *flags, "-o", output, source, env=dict(os.environ, CGO_ENABLED="0", GOARCH=self.machine))
        return self.folder / output

    def code(self, function):
        """The address and text of each instruction of the function, whose name is a pattern."""
        symbols = self.tool("nm", "--print-size", self.program)
        start, size = re.search(rf"^(\w+) (\w+) [Tt] (?:{function})$", symbols, re.M).groups()
        listing = self.tool(self.tools + "objdump", "-d", "--no-show-raw-insn", f"--start-address=0x{start}",
                            f"--stop-address={int(start, 16) + int(size, 16)}", self.program)
        return [(int(address, 16), text) for address, text in re.findall(r"^ +(\w+):\t(.*)", listing, re.M)]

    def write_in(self, function):
        """The function's first write that is not to the stack."""
        lines = self.dtprof("resolve", "--json", self.program, *(hex(at) for at, _ in self.code(function))).stdout
        return next(int(row["address"], 16) for row in map(json.loads, lines.splitlines())
                    if "write" in row.get("access", "") and row.get("reason") != "stack")

    def use(self, *types):
        for name in types:
            self.data.sample(self.write_in(rf"main\.\(\*{name}(?:\[go.*)?\)\.(?:use|clear)"), 50)
        self.finish()

    def contend(self, *turns):
        places = [(self.write_in(rf"main\.\(\*stats\)\.{method}"), offset) for method, offset in turns]
        for _ in range(50):
            for thread, (place, offset) in enumerate(places, 1):
                self.data.sample(place, tid=thread, cpu=thread, address=OBJECT + offset)
        self.finish()


class Names(GoTest):
    def test_members_read_as_in_go(self):
        self.use("item")
        text = "\n".join(self.lines("report", "--type=main.item", "--unfold"))
        for line in ("sync.Mutex", "*main.leaf", "name string", "peers []main.item", "byID map[int]*main.leaf",
                     "dirty bool"):
            self.assertRegex(text, rf"(?m)\d {re.escape(line)}( {{)?$")
        rows = csv.DictReader(self.dtprof("report", "--type", "--csv").stdout.splitlines())
        self.assertIn(("main.item", "dirty", "bool"), [(row["type"], row["member"], row["member_type"]) for row in rows])

    def test_a_package_and_type_arguments_may_be_left_out(self):
        self.use("item", "box")
        for wanted, start in ("item", "main.item"), ("ITEM", "main.item"), ("box", "main.box["), ("main.box", "main.box["):
            found, = self.json("report", f"--type={wanted}")["types"]
            self.assertTrue(found["name"].startswith(start), found["name"])
        self.assertIn("nearest names are: main.item", self.dtprof("report", "--type=itme", status=1).stderr)

    def test_a_method_answers_to_its_shorter_names(self):
        self.use("item", "tailed")
        for wanted in "main.(*item).use", "(*item).use", "item.use":
            text = self.dtprof("annotate", wanted).stdout
            self.assertIn("main.(*item).use", text)
            self.assertNotIn("main.(*tailed).use", text)
        self.dtprof("annotate", "main", status=1)


class Layout(GoTest):
    def propose(self, name):
        """The proposal, once the compiler has accepted it and agreed with its offsets."""
        proposal, = self.json("layout", name)["types"]
        source, count = re.subn(rf"(?ms)^type {name}\b.*?^}}\n", lambda _: proposal["declaration"],
                                (PROGRAMS / self.source).read_text())
        self.assertEqual(count, 1)
        figures = {"unsafe.Sizeof(v)": proposal["size_after"]}
        figures.update({f"unsafe.Offsetof(v.{member['name']})": member["offset"]
                        for member in proposal["members"] if member["name"] != "_"})
        source = source.replace("import (", 'import (\n"unsafe"').replace(
            "func main() {", f"func main() {{\nvar v {name.replace('box', 'box[int, string]')}\nprintln({', '.join(figures)})")
        source = re.sub(r"(?m)^func \(b \*box.*", "func (b *box[K, V]) use() {}", source)
        (self.folder / "changed.go").write_text(source)
        done = subprocess.run([self.build_go("changed.go", "changed")], capture_output=True, text=True, check=True)
        self.assertEqual(list(map(int, done.stderr.split())), list(figures.values()))
        return proposal

    def test_the_declaration_compiles(self):
        self.use("item")
        proposal = self.propose("item")
        self.assertLess(proposal["size_after"], proposal["size_before"])
        for line in "sync.Mutex", "*leaf", "queue *list.List", "hits atomic.Int64":
            self.assertIn(f"\t{line} ", proposal["declaration"])
        self.assertIn('"json:\\"main.key\\""', proposal["declaration"])
        self.assertIn("no struct tags", " ".join(proposal["notes"]))
        self.assertNotIn("malloc", " ".join(proposal["notes"]))

    def test_a_last_field_of_no_size_costs_a_word(self):
        self.use("tailed")
        proposal = self.propose("tailed")
        self.assertEqual((proposal["size_before"], proposal["size_after"]), (16, 8))
        self.assertIn("32-bit", " ".join(proposal["notes"]))

    def test_slices_and_pointers_need_no_64_bit_alignment(self):
        self.use("listed")
        proposal = self.propose("listed")
        self.assertLess(proposal["size_after"], proposal["size_before"])
        self.assertNotIn("32-bit", " ".join(proposal["notes"]))

    def test_nothing_moves_past_a_blank_field(self):
        self.use("padded")
        names = [member["name"] for member in self.propose("padded")["members"]]
        self.assertEqual((sorted(names[:3]), names[3]), (["a", "b", "c"], "_"))

    def test_a_generic_type(self):
        self.use("box")
        self.assertIn("type box[T1, T2 any] struct", self.propose("box")["declaration"])

    def test_a_slice_is_not_offered_as_a_struct(self):
        self.use("items")
        self.assertEqual(self.json("layout", "items")["types"][0]["obstacle"], "undeclared")

    def test_contended_fields_are_parted_wherever_the_object_starts(self):
        self.contend(("send", 8), ("receive", 16))
        offsets = {member["name"]: member["offset"] for member in self.propose("stats")["members"]}
        self.assertGreaterEqual(abs(offsets["sent"] - offsets["received"]), 64)


class Sharing(GoTest):
    def advice(self):
        return " ".join(self.lines("sharing"))

    def test_false_sharing_is_answered_in_go(self):
        self.contend(("send", 8), ("receive", 16))
        self.assertIn("`_ [64]byte`. `dtprof layout` proposes a declaration for main.stats", self.advice())

    def test_an_inlined_mutex_is_a_lock_at_the_program_s_own_line(self):
        self.contend(("lock", 0), ("lock", 0))
        self.assertEqual([finding["members"] for finding in self.json("sharing")["findings"]], [["mu"]])
        self.assertRegex(self.advice(), r"layout\.go:\d+.*take the same lock")


class OwnersTest(GoTest):
    source = "owners.go"

    def after_call(self, caller, callee):
        code = self.code(rf"main\.\(\*\w+\)\.{caller}")
        return next(after for (_, text), (after, _) in zip(code, code[1:]) if re.match(rf"(?:call|bl)\b.*{callee}", text))

    def owners(self):
        self.finish()
        return set(self.rows("typeoff,caller"))


class Owners(OwnersTest):
    def test_a_nil_check_is_not_a_use_of_the_first_member(self):
        self.data.sample(next(at for at, text in self.code(r"main\.\(\*packet\)\.fill") if re.match(r"test +%al,\(%rax", text)))
        self.finish()
        lines = self.lines("report", "--type=packet")
        self.assertIn("100.00 1 . 0 3008 /* no one member: nil checks */", lines)
        self.assertIn("0.00 . . 0 8 length int64", lines)
        self.assertIn("main.packet +0x0 (nil check)", self.dtprof("annotate", "fill").stdout)
        self.assertFalse(any(member["hot"] for member in self.json("layout", "packet")["types"][0]["members"]))

    def test_frame_pointers_lead_out_of_a_lock_s_slow_path(self):
        self.data.sample(self.write_in(r"(?:internal/)?sync\.\(\*Mutex\)\.lockSlow"),
                         callers=[self.after_call("deposit", "lockSlow>")])
        (place, caller), = self.owners()
        self.assertRegex(place, r"^main\.account \+0x8 \(mu\.(mu\.)?state\)$")
        self.assertEqual(caller, "main.(*account).deposit")

    def test_frame_pointers_lead_to_an_embedded_lock(self):
        self.data.sample(self.write_in(r"sync\.\(\*RWMutex\)\.Lock"), callers=[self.after_call("add", "Lock>")])
        (place, _), = self.owners()
        self.assertRegex(place, r"^main\.registry \+0x8 \(RWMutex\.w\.(mu\.)?state\)$")

    def test_a_deferred_unlock_with_and_without_its_wrapper_s_frame(self):
        unlock = self.write_in(r"sync\.\(\*RWMutex\)\.Unlock")
        deferring = self.after_call("add", r"\*%r..")
        self.data.sample(unlock, callers=[self.after_call(r"add\.(?:func|deferwrap)1", "Unlock>"), deferring])
        self.data.sample(unlock, callers=[deferring])
        self.finish()
        self.assertEqual(self.rows("type,caller"), {("main.registry", "main.(*registry).add"): 2})

    def test_a_stack_dump_leads_out_of_memmove(self):
        code = self.code(r"runtime\.memmove")
        for pattern in r"movdqu \(%rsi\),%xmm0", r"movdqu %xmm0,\(%rdi\)":
            ip = next(at for at, text in code if re.match(pattern, text))
            self.data.sample(ip, registers={"ip": ip, "sp": OBJECT},
                             stack=struct.pack("Q56x", self.after_call("fill", "memmove>")))
        self.assertEqual(self.owners(), {("main.digest +0x8 (sum)", "main.(*packet).fill"),
                                         ("main.packet +0x8 (payload)", "main.(*packet).fill")})

    def test_frame_pointers_lack_the_caller_of_memmove(self):
        ip = next(at for at, text in self.code(r"runtime\.memmove") if re.match(r"movdqu %xmm0,\(%rdi\)", text))
        code = self.code(r"main\.work")
        self.data.sample(ip, callers=[after for (_, text), (after, _) in zip(code, code[1:]) if ".fill>" in text])
        self.assertEqual(self.owners(), {("main.packet +0x8 (payload)", "main.(*packet).fill")})

    @needs_perf
    def test_a_real_recording(self):
        self.dtprof("record", "--", self.program, 1000)
        rows = self.rows("type,sym")
        for name, function in ("main.registry", "sync.(*RWMutex).Lock"), ("main.digest", "memeqbody"):
            self.assertIn((name, function), rows)
        self.assertLess(self.rows("type").get("sync.RWMutex", 0), rows["main.registry", "sync.(*RWMutex).Lock"])

    @needs_perf
    def test_a_rebuilt_program_is_read_from_its_kept_copy(self):
        self.dtprof("record", "--", self.program, 300)
        self.program.unlink()
        self.build_go(PROGRAMS / "layout.go", "program")
        self.assertIn("main.account", self.rows("type"))

    @needs("valgrind")
    def test_a_simulated_recording(self):
        self.dtprof("record", "--simulate", "--", self.program, 100)
        self.assertIn("main.account", self.rows("type"))

    def test_a_program_with_no_debug_information_gets_go_s_remedy(self):
        self.program = self.build_go(PROGRAMS / self.source, "bare", "-ldflags=-w")
        self.start("cycles")
        self.data.sample(self.code(r"main\.work")[0][0])
        self.finish()
        self.assertIn("build it without -ldflags=-s or -w", self.dtprof("report").stdout)


@needs("aarch64-linux-gnu-objdump")
class Arm64Owners(OwnersTest):
    machine, tools = "arm64", "aarch64-linux-gnu-"

    def test_frame_pointers_lead_out_of_a_deferred_unlock(self):
        unlock = self.write_in(r"sync\.\(\*RWMutex\)\.Unlock")
        code = self.code(r"main\.\(\*registry\)\.add")
        deferring = next(at + 4 for at, text in code if text.startswith("blr"))
        self.data.sample(unlock, callers=[self.after_call(r"add\.(?:func|deferwrap)1", "Unlock>"), deferring])
        (place, _), = self.owners()
        self.assertRegex(place, r"^main\.registry .*\(RWMutex\.")

    def test_the_link_register_leads_out_of_memmove(self):
        ip = self.write_in(r"runtime\.memmove")
        self.data.sample(ip, registers={32: ip, 31: OBJECT, 30: self.after_call("fill", "memmove>")}, stack=bytes(64))
        self.assertEqual(self.owners(), {("main.packet +0x8 (payload)", "main.(*packet).fill")})


@needs("rustc")
class Rust(MembersTest):
    def test_false_sharing_is_answered_in_rust(self):
        self.program = self.folder / "program"
        self.tool("rustc", "-O", "-g", "--crate-type=cdylib", PROGRAMS / "sharing.rs", "-o", self.program)
        self.find_accesses()
        self.start("cycles")
        for _ in range(50):
            self.hit("send", tid=1, cpu=1, address=OBJECT)
            self.hit("receive", tid=2, cpu=2, address=OBJECT + 8)
        self.finish()
        finding, = self.json("sharing")["findings"]
        self.assertEqual(finding["members"], ["sent", "received"])
        self.assertTrue(finding["remedy"].endswith("`#[repr(align(64))] struct Padded<T>(T);`."), finding["remedy"])
        self.assertEqual(self.json("layout", "Stats")["types"][0]["obstacle"], "rust")


if __name__ == "__main__":
    main()
