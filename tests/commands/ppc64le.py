"""Programs and recordings of ppc64le, on any host."""
from cross import INSTRUCTION_SIZE, MEMBERS, AnyMachine, CrossTest
from perfdata import PerfData
from support import main, needs

GCC = "powerpc64le-linux-gnu-gcc"
PER_CPU = "paca_struct.data_offset"
KERNEL_MEMBERS = {
    "of_current": {"paca_struct.current", "task_struct.account", "account.system_time"},
    "of_this_cpu": {PER_CPU, "queue.idle", "task_struct.flags"},
    "of_allocated_per_cpu": {PER_CPU, "zone.per_cpu_account", "account.system_time"},
    "of_paca": {"paca_struct.irq_soft_mask"},
}
CALLS = """
struct pair { long first, second; } global;
__attribute__((noipa)) struct pair *find(void) { return &global; }
long after_call(void) { long *found = (long *)find(); return found[1] + global.first; }
long after_indirect_call(void (*call)(void)) { call(); return global.second; }
long untyped_result(struct pair *pair, void *(*call)(struct pair *)) { return ((long *)call(pair))[1]; }
int main(void) { return 0; }
"""
EARLY_RETURN = """
struct apple { long pips, peel; };
struct pear { long stalk, core; } pear;
__attribute__((noipa)) void *either(struct apple *apple) { return apple->pips ? (void *)apple : &pear; }
__attribute__((noipa)) void *only(void) { return &pear; }
long of_either(struct apple *apple) { return ((long *)either(apple))[1]; }
long of_only(void) { return ((long *)only())[1]; }
int main(void) { return 0; }
"""


@needs(GCC)
class Ppc64le(CrossTest, AnyMachine):
    compiler, argument_registers = GCC, ("r3", "r4")

    def test_each_way_to_build(self):
        for flags in ("-O0", "-O2", "-Os", "-fno-pie -no-pie", "-fPIC -shared", "-mcmodel=small", "-mcmodel=large",
                      "-fPIC -shared -ftls-model=initial-exec", "-fPIC -shared -Wl,--no-tls-get-addr-optimize",
                      "-fPIC -shared -fno-plt", "-mcpu=power9 -fstack-protector-all", "-mcpu=power10",
                      "-mcpu=power10 -fPIC -shared"):
            with self.subTest(flags):
                self.build(*flags.split())
                self.assert_members({**MEMBERS, "counted": {"node.visits", "node.weight"}})

    @needs("clang")
    def test_clang(self):
        for flags in ("-O0", "-O2", "-mcpu=power10 -fPIC -shared"):
            with self.subTest(flags):
                self.build("--target=powerpc64le-linux-gnu", *flags.split(), compiler="clang")
                self.assert_members(MEMBERS)

    def test_calls_of_local_entries_and_stubs_give_types_and_keep_the_toc(self):
        (self.folder / "calls.c").write_text(CALLS)
        for flags in ("-O2", "-fno-pie -no-pie", "-fPIC -shared", "-fPIC -shared -mcpu=power10"):
            with self.subTest(flags):
                self.build(*flags.split(), source=self.folder / "calls.c")
                self.assert_members({"after_call": {"pair.first", "pair.second"}, "after_indirect_call": {"pair.second"},
                                     "untyped_result": set()})
                self.assertEqual("find@plt" in {access["function"] for access in self.accesses}, "-shared" in flags)

    def test_a_conditional_return_has_a_say_in_the_type_of_the_result(self):
        (self.folder / "early.c").write_text(EARLY_RETURN)
        self.build("-O2", source=self.folder / "early.c")
        self.assert_members({"of_either": set(), "of_only": {"pear.core"}})

    def test_the_canary_is_stack(self):
        self.build("-fstack-protector-all")
        *reached, _after_failure = (access.get("reason") for access in self.accesses if access["function"] == "main")
        self.assertEqual(set(reached), {"stack"})

    def test_lines_have_128_bytes_unless_the_recording_says_otherwise(self):
        self.build()
        for recorded, expected in (None, 128), (64, 64):
            data = PerfData(line_size=recorded)
            data.sample(data.map(self.program).at(self.address("send")), 5)
            data.write(self.folder / "perf.data")
            self.assertEqual(self.json("report")["cache_line_size"], expected)
            self.assertEqual(self.json("layout", "stats")["line_size"], expected)

    def test_a_list_of_addresses_has_the_lines_of_its_program(self):
        self.build("-no-pie")
        (self.folder / "list").write_text(f"{self.address('send'):#x}\n")
        self.assertEqual(self.json("report", "-i", "list", "--binary", self.program)["cache_line_size"], 128)

    def test_kernel(self):
        self.build("-fno-pie", "-no-pie", "-nostdlib", "-Wl,-Ttext-segment=0xc000000000000000,--entry=start_kernel",
                   source="ppc64le_kernel.c")
        self.assert_members(KERNEL_MEMBERS)
        data = PerfData("cpu-clock")
        image = data.map_kernel(self.program, anchor="of_current")
        data.sample(image.at(self.address("of_current", member="system_time")) + INSTRUCTION_SIZE, 3, exact=False)
        self.assertEqual(self.rows(data, "typeoff", "member", "-k", self.program), {"system_time": 3})

    def test_kernel_module(self):
        for flags in "-mcmodel=medium", "-mcmodel=large", "-mcpu=power10":
            with self.subTest(flags):
                self.build("-fno-pie", "-c", flags, source="ppc64le_kernel.c")
                self.assert_members(KERNEL_MEMBERS)


if __name__ == "__main__":
    main()
