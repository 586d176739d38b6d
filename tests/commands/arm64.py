"""Programs and recordings of arm64, on any host."""
from cross import INSTRUCTION_SIZE, MEMBERS, AnyMachine, CrossTest
from perfdata import PerfData
from support import main, needs

GCC = "aarch64-linux-gnu-gcc"
KERNEL_MEMBERS = {
    "of_current": {"task_struct.account", "account.system_time"},
    "of_unnamed_current": {"task_struct.flags"},
    "of_this_cpu": {"queue.idle", "task_struct.flags"},
    "of_allocated_per_cpu": {"zone.per_cpu_account", "account.system_time"},
    "jumped_over": {"queue.idle", "task_struct.account", "account.system_time"},
    "jumped_to": {"queue.idle", "task_struct.account", "account.system_time"},
}


@needs(GCC)
class Arm64(CrossTest, AnyMachine):
    compiler, argument_registers = GCC, ("x0", "x1")

    def test_each_way_to_build(self):
        for flags in ("-O0", "-O2", "-Os", "-fno-pie -no-pie", "-fPIC -shared", "-fPIC -shared -mtls-dialect=trad",
                      "-fPIC -shared -ftls-model=initial-exec", "-mcmodel=tiny", "-fpatchable-function-entry=2",
                      "-march=armv8.5-a -mbranch-protection=standard -fstack-protector-all -fpatchable-function-entry=2"):
            with self.subTest(flags):
                self.build(*flags.split())
                self.assert_members(MEMBERS)

    @needs("clang")
    def test_clang(self):
        for flags in ("-O0", "-O2", "-fPIC -shared -march=armv8.5-a -mbranch-protection=standard"):
            with self.subTest(flags):
                self.build("--target=aarch64-linux-gnu", *flags.split(), compiler="clang")
                self.assert_members(MEMBERS)

    def test_inline_atomics_name_their_member(self):
        for flag in ("-march=armv8.1-a", "-mno-outline-atomics"):
            with self.subTest(flag):
                self.build(flag)
                self.assert_members({"counted": {"node.visits", "node.weight"}})

    def test_the_samples_of_an_outlined_atomic_belong_to_its_helper(self):
        helper = "__aarch64_ldadd8_relax"
        self.build("-moutline-atomics")
        self.assert_members({"counted": {"node.weight"}, helper: set()})
        data = PerfData()
        data.sample(data.map(self.program).at(self.address(helper, access="read-write")), 5)
        self.assertEqual(self.rows(data, "sym", "sym"), {helper: 5})

    def test_the_canary_is_stack(self):
        self.build("-fstack-protector-all")
        self.assertEqual({access.get("reason") for access in self.accesses if access["function"] == "main"},
                         {"stack", "table"})

    def test_annotation(self):
        self.build("-march=armv8.5-a", "-mbranch-protection=standard")
        data = PerfData()
        data.sample(data.map(self.program).at(self.address("counted", member="visits")), 5)
        data.write(self.folder / "perf.data")
        text = self.dtprof("annotate", "counted").stdout
        self.assertIn("bti c", text)
        self.assertRegex(text, r"100\.00.*(ld|st)add .*visits")

    def test_kernel(self):
        self.build("-fno-pie", "-no-pie", "-nostdlib", "-Wl,-Ttext-segment=0xffff800008000000,--entry=start_kernel",
                   source="arm64_kernel.c")
        self.assert_members(KERNEL_MEMBERS)
        data = PerfData("cpu-clock")
        image = data.map_kernel(self.program, anchor="of_current")
        data.sample(image.at(self.address("jumped_over", access="read-write")) + INSTRUCTION_SIZE, 3, exact=False)
        self.assertEqual(self.rows(data, "typeoff", "member", "-k", self.program), {"system_time": 3})

    def test_kernel_module(self):
        self.build("-fno-pie", "-c", source="arm64_kernel.c")
        self.assert_members(KERNEL_MEMBERS)


if __name__ == "__main__":
    main()
