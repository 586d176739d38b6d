"""What `resolve --explain` knows of calls and arguments, on which owners rest."""
import re
import subprocess

import support
from binaries import BinaryTest, needs_x86

ARM64 = "aarch64-linux-gnu-gcc"


def own(number, offset=0):
    return {"argument": number, "offset": offset}


class CallSites(BinaryTest):
    def build(self, *flags, compiler="gcc"):
        self.load("call_sites.c", "-shared", "-fPIC", *flags, compiler=compiler)

    def load(self, source, *flags, compiler="gcc"):
        """Notes the program, and the addresses of each function's instructions."""
        self.program = self.compile(source, *flags, compiler=compiler)
        objdump = "aarch64-linux-gnu-objdump" if compiler == ARM64 else "objdump"
        listing = subprocess.check_output([objdump, "-d", self.program], text=True)
        self.code = {name: re.findall(r"^ *(\w+):", body, re.M)
                     for name, body in re.findall(r"^\w+ <(\w+)>:\n(.*?)(?:\n\n|\Z)", listing, re.M | re.S)}

    def explained(self, function):
        return self.rows("--explain", self.program, *self.code[function])

    def calls(self, function):
        return [call for row in self.explained(function) for call in row.get("calls", [])]

    def start(self, function):
        return "0x" + self.code[function][0]

    def check_places(self):
        account = {"type": "struct account", "offset": 8}
        element = {"type": "struct lock", "offset": 0, "element": True, "indexed": True}
        for function, expected in {
            "member": {**account, "var": "*account", "relative_to": own(1, 8)},
            "loaded": {**account, "var": "**slot"},
            "global": {**account, "var": "house"},
            "element": {**element, "var": "table_locks"},
            "heap_element": {**element, "var": "item_locks"},
            "local": {**account, "offset": 16, "var": "copy"},
            "buffer": {"type": "char", "offset": 0, "var": "*account.note"},
            "untyped": {"relative_to": own(2, 24)},
            "payload": {"relative_to": own(1, 64)},
        }.items():
            with self.subTest(function):
                self.assertEqual(self.calls(function)[0]["arguments"][0], {"argument": 1, **expected})
        for function, offset in {"returned": 8, "inside_array": 16}.items():
            argument = self.calls(function)[-1]["arguments"][0]
            self.assertEqual((argument["type"], argument["offset"]), ("struct account", offset))

    def check_targets(self):
        self.assertEqual(self.calls("member")[0]["import"], "take")
        self.assertEqual(self.calls("direct")[0]["target"], self.start("release"))
        self.assertTrue(self.calls("direct")[0]["tail"])
        self.assertNotIn("tail", self.calls("local")[0])
        self.assertEqual(self.calls("chosen")[0]["target"], self.start("choose"))
        self.assertEqual({call["target"] for call in self.calls("choose")},
                         {self.start("clear_word"), self.start("clear_owner")})

    def check(self, *flags, **options):
        self.build("-fno-stack-protector", *flags, **options)
        self.check_places()
        self.check_targets()
        load, = self.rows(self.program, self.calls("indirect")[0]["loaded_at"])
        self.assertEqual(load["member"], "notify")

    def test_gcc(self):
        self.check()

    def test_without_a_plt(self):
        self.check("-fno-plt")

    @needs_x86
    def test_retpolines(self):
        self.check("-mindirect-branch=thunk", "-fcf-protection=none")

    @support.needs(ARM64)
    def test_arm64(self):
        self.check(compiler=ARM64)

    @support.needs("g++")
    def test_a_virtual_call_names_the_vtable_pointer(self):
        self.load("virtual_call.cc", "-shared", "-fPIC", compiler="g++")
        load, = self.rows(self.program, self.calls("measure")[0]["loaded_at"])
        self.assertEqual((load["type"], load["offset"]), ("Shape", 0))

    @needs_x86
    def test_a_kernels_alternatives_and_fall_through(self):
        for flags_size in (2, 4):
            self.load("patched_calls.S", f"-DFLAGS_SIZE={flags_size}", "-no-pie", "-nostdlib",
                      "-Wl,-Ttext-segment=0xffffffff81000000,--entry=start_kernel")
            self.assertEqual([(call["target"], call["arguments"][0]["relative_to"])
                              for call in self.calls("start_kernel")],
                             [(self.start("slow_copy"), own(1, 8)), (self.start("fast_copy"), own(1, 8))])
            fall, = self.calls("slow_copy")
            self.assertEqual((fall["target"], fall["tail"]), (self.start("fast_copy"), True))
            self.assertNotIn({"argument": 2, "relative_to": own(2)}, fall["arguments"])

    @needs_x86
    def test_assembly_code_knows_the_globals_of_other_units(self):
        source = self.folder / "peek.s"
        source.write_text(".globl peek\n.type peek, @function\npeek: mov house(%rip), %rax\nret\n.size peek, . - peek\n")
        self.build("-Wa,--noexecstack", "-Wl,-Bsymbolic", source)
        row = self.explained("peek")[0]
        self.assertEqual((row["type"], row["member"]), ("struct account", "id"))

    @needs_x86
    def test_a_tls_descriptor_calls_no_variable(self):
        source = self.folder / "count.c"
        source.write_text("__thread long total;\nvoid count(void) { total++; }\n")
        self.build("-mtls-dialect=gnu2", source)
        self.assertEqual([call for call in self.calls("count") if {"import", "target"} & set(call)], [])

    def test_the_cache_keeps_all(self):
        self.build()
        addresses = [address for body in self.code.values() for address in body]
        first, second = (self.rows("--explain", self.program, *addresses) for _ in range(2))
        self.assertEqual(first, second)
        self.assertEqual(second, self.rows("--explain", "--no-cache", self.program, *addresses))

    def test_stripped_code(self):
        self.build()
        self.tool("strip", self.program)
        self.check_targets()
        store = next(row for row in self.explained("release") if "access" in row)
        self.assertEqual((store["reason"], store["relative_to"]), ("no-symbol", own(1, 4)))
        self.assertNotIn("function", store)

    def test_text(self):
        self.build()
        text = self.dtprof("resolve", "--explain", self.program, *self.code["member"]).stdout
        self.assertIn("    it goes on to take\n"
                      "      argument 1 is struct account +8 (via *account), and its own argument 1 +8\n", text)


if __name__ == "__main__":
    support.main()
