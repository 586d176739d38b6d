"""The walk from an access to its owner, on chains that are whole, lack a frame or hold a false one."""
import json
import re

from members import MembersTest
from perfdata import CALL_STACK
from support import main, needs

UNOWNED = ("struct lock", "word", "take")


class OwnersTest(MembersTest):
    prefix, library_flags, chains_omit_frames = "", [], True

    def setUp(self):
        super().setUp()
        self.whole_library = self.compile("owned_library.c", "-g0", "-fno-builtin", "-shared", "-fPIC", "-Wl,-soname,library",
                                          *self.library_flags, compiler=self.prefix + "gcc", output="whole")
        self.tool(self.prefix + "strip", "-o", "library", "whole")
        self.build()

    def build(self, *flags):
        self.program = self.compile("owned.c", "-fno-builtin", "library", *flags, compiler=self.prefix + "gcc")

    def start_with_library(self):
        self.start("cycles")
        self.library = self.data.map(self.folder / "library")

    def instructions(self, path, function):
        listing = self.tool(self.prefix + "objdump", "--no-show-raw-insn", f"--disassemble={function}", path)
        return [(int(address, 16), text) for address, text in re.findall(r"^ +(\w+):\t(.*)", listing, re.M)]

    def call(self, function):
        """The address of the function's first call, and of the instruction after it."""
        code = self.instructions(self.program, function)
        at = next(i for i, (_, text) in enumerate(code) if re.match(r"call|bl\b|blr\s+x|bctrl", text))
        return self.image.at(code[at][0]), self.image.at(code[at + 1][0])

    def access(self, function, kind="write"):
        """The last such access in a function of the library or the program."""
        is_general = function in ("copy_bytes", "strlen", "strcmp") or function.startswith("library_")
        path, image = (self.whole_library, self.library) if is_general else (self.program, self.image)
        code = dict(self.instructions(path, function))
        answers = map(json.loads, self.dtprof("resolve", "--json", path, *map(hex, code)).stdout.splitlines())
        return image.at([int(answer["address"], 16) for answer in answers
                         if answer.get("access") == kind and answer.get("reason") != "stack"][-1])

    def sample(self, ip, callers, frame_pointers=False, **options):
        """Branch records miss no frame; a chain of frame pointers may."""
        if frame_pointers:
            self.data.sample(ip, callers=[self.call(caller)[1] for caller in callers], **options)
        else:
            self.data.branch_type = CALL_STACK
            self.data.sample(ip, branches=[(self.call(caller)[0], ip, 0) for caller in callers], **options)
        self.finish()

    def answer(self, *arguments):
        """(type, member, caller) of the only sample"""
        (place, caller), = self.rows("typeoff,caller", *arguments)
        type_, member = re.fullmatch(r"(.*?)(?: \+0x\w+(?: \((.*)\))?)?", place).groups("")
        return type_, member, caller

    def owner(self, function, *callers, kind="write", **options):
        self.start_with_library()
        self.sample(self.access(function, kind), callers, **options)
        return self.answer()

    def at_entry(self, function, *callers, **options):
        self.start_with_library()
        self.sample(self.image.at(function), callers, exact=False, **options)
        return self.answer()


class Walk:
    def test_the_outermost_object_owns_the_access(self):
        self.assertEqual(self.owner("take", "credit"), ("struct account", "lock.word", "credit"))
        self.assertEqual(self.owner("take", "credit", "settle"), ("struct bank", "accounts[].lock.word", "settle"))
        self.assertEqual(self.rows("sym"), {"take": 1})
        self.assertEqual(self.answer("--no-owners"), UNOWNED)

    def test_an_element_of_a_global_array(self):
        self.assertEqual(self.owner("take", "hashed"), ("struct lock", "word", "hashed"))
        self.assertEqual(self.rows("var"), {"locks[]": 1})

    def test_a_further_caller_only_names_the_variable(self):
        self.assertEqual(self.owner("take", "credit", "save"), ("struct account", "lock.word", "credit"))
        self.assertEqual(self.rows("var"), {"savings": 1})

    def test_a_tail_call_moves_the_argument(self):
        for frame_pointers in False, True:
            self.assertEqual(self.owner("take", "shuffle", frame_pointers=frame_pointers),
                             ("struct account", "spare.word", "shuffle"))

    def test_tail_calls_that_disagree(self):
        self.assertEqual(self.owner("take", "choose"), UNOWNED)

    def test_a_false_frame(self):
        self.assertEqual(self.owner("take", "rest"), UNOWNED)
        self.assertEqual(self.owner("take", "blindly"), UNOWNED)
        self.assertEqual(self.owner("take", "credit", "interrupt"), ("struct account", "lock.word", "credit"))

    def test_a_missing_frame(self):
        self.assertEqual(self.owner("take", "settle", frame_pointers=True), UNOWNED)
        # With every frame there, this is the tail call. Else it may as well be the call before that.
        self.assertEqual(self.owner("take", "both"), ("struct account", "spare.word", "both"))
        self.assertEqual(self.owner("take", "both", frame_pointers=True),
                         UNOWNED if self.chains_omit_frames else ("struct account", "spare.word", "both"))

    def test_recursion(self):
        self.assertEqual(self.owner("take_down", "take_down", "recurse"), ("struct account", "spare.word", "recurse"))

    def test_a_stripped_library(self):
        for flags in [], ["-fno-plt"]:
            self.build(*flags)
            self.assertEqual(self.owner("library_lock", "enqueue"), ("struct queue", "mutex.data.state", "enqueue"))
            self.assertEqual(self.owner("library_lock", "requeue"), ("struct queue", "mutex.data.state", "requeue"))
            self.assertEqual(self.owner("library_lock", "credit")[0], "(no-debuginfo)")

    def test_a_type_is_of_its_owners_binary(self):
        self.owner("library_lock", "enqueue")
        self.assertIn(f"struct queue  ({self.program.name})", self.dtprof("report", "--type", "queue").stdout)

    def test_only_accesses_need_debug_information(self):
        for caller, reason in ("measure", "(not-memory)"), ("credit", "(no-debuginfo)"):
            self.start_with_library()
            address = next(at for at, text in self.instructions(self.whole_library, "strlen") if text.startswith("add"))
            self.sample(self.library.at(address), [caller])
            self.assertEqual(self.answer()[0], reason)

    def test_a_buffer_that_runs_past_a_scalar(self):
        self.assertEqual(self.owner("library_clear", "wipe")[0], "(no-debuginfo)")

    def test_an_allocators_header_is_not_the_block(self):
        self.assertEqual(self.owner("library_size", "weigh", kind="read")[0], "(no-debuginfo)")

    def test_arguments_that_a_rare_path_swaps(self):
        self.assertEqual(self.owner("strcmp", "match", kind="read"), ("struct queue", "label[]", "match"))
        self.assertTrue(self.json("report", "-s", "typeoff")["rows"][0]["guessed"])
        self.assertEqual(self.owner("library_compare", "rank", kind="read")[0], "(no-debuginfo)")

    def test_a_copy_through_an_ifunc(self):
        self.assertEqual(self.owner("copy_bytes", "copy"), ("struct queue", "label[]", "copy"))
        self.assertEqual(self.owner("copy_bytes", "copy", kind="read"), ("struct person", "scores[]", "copy"))

    def test_a_whole_struct_is_not_its_first_member(self):
        self.assertEqual(self.owner("library_clear", "clear"), ("struct person", "", "clear"))
        self.assertEqual(self.owner("strlen", "measure", kind="read"), ("struct person", "name[]", "measure"))

    def test_a_late_sample_is_moved_first(self):
        self.start_with_library()
        access = self.access("take")
        after = min(at for address, _ in self.instructions(self.program, "take") if (at := self.image.at(address)) > access)
        self.sample(after, ["credit"], exact=False)
        self.assertEqual(self.answer(), ("struct account", "lock.word", "credit"))

    def test_a_wait_for_a_call(self):
        self.assertEqual(self.at_entry("idle", "dispatch"), ("struct handler", "run", "dispatch"))
        self.assertEqual(self.at_entry("idle", "dispatch", "interrupt"), ("struct device", "handler.run", "interrupt"))
        self.assertEqual(self.at_entry("idle", "rest")[0], "(stack)")
        self.assertEqual(self.at_entry("idle")[0], "(call-wait)")
        self.assertEqual(self.at_entry("idle", "credit")[0], "(call-wait)")
        self.assertEqual(self.at_entry("idle", "dispatch", frame_pointers=True)[0],
                         "(call-wait)" if self.chains_omit_frames else "struct handler")


class Native(OwnersTest, Walk):
    @needs("clang", "ld.lld")
    def test_a_caller_chooses_among_folded_functions(self):
        self.program = self.compile("owned.c", "library", "-fno-builtin", "-ffunction-sections", "-fuse-ld=lld",
                                    "-Wl,--icf=all", compiler="clang")
        self.assertEqual(self.owner("id_of", "ask_number", kind="read")[:2], ("struct device", "number"))


@needs("aarch64-linux-gnu-gcc")
class Arm64(OwnersTest, Walk):
    prefix = "aarch64-linux-gnu-"


@needs("powerpc64le-linux-gnu-gcc")
class Ppc64le(OwnersTest, Walk):
    prefix, chains_omit_frames = "powerpc64le-linux-gnu-", False
    # Only code with no TOC makes tail calls through the PLT.
    library_flags = ["-mcpu=power10", "-fno-unroll-loops"]


if __name__ == "__main__":
    main()
