"""dtprof record, with a stand-in for perf and with the real one."""
import json
import os
import signal
import subprocess
import sys

import perfdata
import recordings
import support

# Logs each call, fails if a word of $REFUSED is among its arguments, and writes a prepared recording.
STAND_IN = f"""#!{sys.executable}
import json, os, shutil, sys
words = sys.argv[1:]
print(json.dumps(words), file=open("calls", "a"), flush=True)
for word, message in json.loads(os.environ["REFUSED"]).items():
    if word in words:
        sys.exit(message)
if words[words.index("-o") + 1] != "-":
    shutil.copy("prepared", words[words.index("-o") + 1])
"""
INTEL = {"cpu/events/mem-loads": "", "cpu/events/mem-stores": "", "cpu/format/ldlat": "", "cpu/caps/max_precise": "3"}
HYBRID = {**{name.replace("cpu", core): value for name, value in INTEL.items() for core in ("cpu_core", "cpu_atom")},
          "cpu_core/events/mem-loads-aux": ""}
AMD = {"ibs_op/type": "11", "cpu/caps/max_precise": "0"}
ARM = {"arm_spe_0/type": "9", "armv8_pmuv3_0/type": "8"}
PEBS = "cpu/mem-loads,ldlat=30/P,cpu/mem-stores/P"


class StandIn(support.CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "perf").write_text(STAND_IN)
        (self.folder / "perf").chmod(0o755)
        data = perfdata.PerfData()
        data.sample(0x1000)
        data.write(self.folder / "prepared")
        self.machines = 0

    def record(self, units, *arguments, refused=None, status=0):
        """Returns the calls of perf that were no trials."""
        self.machines += 1
        sysfs = self.folder / f"sys{self.machines}"
        for name, value in units.items():
            path = sysfs / "bus/event_source/devices" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(value)
        (self.folder / "calls").write_text("")
        self.said = self.dtprof("record", *arguments or ["true"], status=status, env={
            "PATH": f"{self.folder}:{os.environ['PATH']}", "SYSFS_PATH": str(sysfs), "REFUSED": json.dumps(refused or {})}).stderr
        return [call for call in map(json.loads, (self.folder / "calls").read_text().splitlines()) if "-" not in call]

    def check_choice(self, units, events, words, flags, refused=None):
        call = self.record(units, refused=refused)[0]
        self.assertEqual(call[call.index("-e") + 1], events)
        self.assertEqual({"-d", "-W", "--user-regs"} & set(call), set(flags))
        self.assertIn("--buildid-mmap", call)
        self.assertIn(words, self.said.splitlines()[0])

    def test_intel(self):
        self.check_choice(INTEL, PEBS, "Intel PEBS", ["-d", "-W"])
        self.check_choice(HYBRID, "{cpu_core/mem-loads-aux/,cpu_core/mem-loads,ldlat=30/}:P,cpu_core/mem-stores/P,"
                          + PEBS.replace("cpu", "cpu_atom"), "Intel PEBS", ["-d", "-W"])
        self.check_choice(INTEL, "cycles:P", "precise cycles", [], refused={PEBS: "not supported"})

    def test_amd(self):
        self.check_choice(AMD, "ibs_op//", "AMD IBS", ["-d", "-W"])
        refused = {"ibs_op//": "Invalid event"}
        self.check_choice({**AMD, "ibs_op/format/swfilt": ""}, "ibs_op/swfilt=1/u", "AMD IBS", ["-d", "-W"], refused)
        self.check_choice(AMD, "cpu-clock", "timer", ["-d", "--user-regs"], refused)

    def test_arm_traces_are_turned_into_samples(self):
        self.check_choice(ARM, "arm_spe/ts_enable=1,load_filter=1,store_filter=1,jitter=1/", "Arm SPE", [])
        self.assertEqual(self.record(ARM)[1][:3], ["inject", "--itrace=M", "--strip"])
        self.assertEqual(sorted(path.name for path in self.folder.glob("perf.data*")), ["perf.data", "perf.data.old"])

    def test_no_pmu(self):
        self.check_choice({}, "cpu-clock", "timer", ["-d", "--user-regs"])

    def test_an_old_kernel_has_no_build_ids_in_mappings(self):
        calls = self.record(INTEL, refused={"--buildid-mmap": "Failed: no support to record build id in mmap events"})
        self.assertIn(PEBS, calls[0])
        self.assertNotIn("--buildid-mmap", calls[0])

    def test_options_are_passed_on(self):
        call = " ".join(self.record(INTEL, "-e", "a", "-e", "b", "-F", "99", "-a", "-o", "out", "echo", "-p", "x")[0])
        for words in ("-e a,b ", " -F 99 ", " -a ", " -o out -- echo -p x"):
            self.assertIn(words, call)
        self.assertRegex(" ".join(self.record({}, "-c", "1000", "-p", "1,2")[0]), " -c 1000 -p 1,2 .*-o perf.data$")

    def test_the_earlier_recording_is_kept(self):
        (self.folder / "perf.data").write_text("earlier")
        self.record({}, refused={"perf.data": "out of luck"}, status=1)
        self.assertEqual((self.folder / "perf.data").read_text(), "earlier")
        self.record({})
        self.assertEqual((self.folder / "perf.data.old").read_text(), "earlier")

    def test_no_permission_names_the_sysctl_and_simulate(self):
        self.assertEqual(self.record(INTEL, refused={"record": "Consider adjusting perf_event_paranoid"}, status=1), [])
        self.assertRegex(self.said, r"sysctl kernel.perf_event_paranoid=\d.*--simulate")

    def test_what_cannot_work_is_refused_before_anything_runs(self):
        for arguments, status, words in ((["--"], 2, "name a command"), (["--simulate", "-a", "true"], 2, "--simulate"),
                                         (["./absent"], 1, "absent"), (["-o", "no/where", "true"], 1, "no/where"),
                                         (["-o", ".", "true"], 1, "folder")):
            self.assertEqual(self.record({}, *arguments, status=status), [])
            self.assertIn(words, self.said)


class RealRecorders(recordings.RecordingTest):
    def check_status_and_signals(self, *options):
        self.assertEqual(self.dtprof("record", *options, "sh", "-c", "echo out; exit 7", status=7).stdout, "out\n")
        self.dtprof("record", *options, "sh", "-c", "kill -USR1 $$", status=128 + signal.SIGUSR1)
        script = "trap 'exit 9' HUP; echo ready; while :; do :; done"
        with subprocess.Popen([support.DTPROF, "record", *options, "sh", "-c", script], cwd=self.folder, env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
            self.assertEqual(running.stdout.readline(), "ready\n")
            running.send_signal(signal.SIGHUP)
            self.assertNotIn("cut short", running.communicate()[1])
            self.assertEqual(running.returncode, 9)

    @recordings.needs_perf
    def test_perf_passes_on_the_status_and_signals(self):
        self.check_status_and_signals()

    @support.needs("valgrind")
    def test_valgrind_passes_on_the_status_and_signals(self):
        self.check_status_and_signals("--simulate")

    @recordings.needs_perf
    def test_the_binary_is_found_after_a_rebuild(self):
        program = self.compile("family.c", "-ldl")
        self.dtprof("record", "-e", "cpu-clock:u", program)
        before = self.counts("dso,sym")
        self.assertIn(("program", "main"), before)
        program.write_bytes(self.compile("tallies.c", output="other").read_bytes())
        self.assertEqual(self.counts("dso,sym"), before)

    @support.needs("valgrind")
    def test_simulated_counts_are_exact_across_a_fork_and_a_rebuild(self):
        self.dtprof("record", "--simulate", self.compile("tallies.c"), "fork")
        for _ in range(2):
            self.assertEqual(self.members("struct tallies", "Dr"), {"seen": 2000})
            self.assertEqual(self.members("struct tallies", "Dw"), {"sent": 600})
            self.compile("tallies.c", "-DREORDERED")

    @support.needs("valgrind")
    def test_a_rebuilt_binary_with_no_copy_is_never_used(self):
        self.dtprof("record", "--simulate", "-N", self.compile("tallies.c"))
        self.compile("tallies.c", "-DREORDERED")
        os.utime(self.folder / "perf.data")
        self.assertEqual(self.members("struct tallies", "Dr"), {})

    @support.needs("valgrind", "clang")
    def test_debug_information_that_valgrind_cannot_read(self):
        if self.tool("valgrind", "--version") >= "valgrind-3.20":
            self.skipTest("this Valgrind reads clang's DWARF 5")
        program = self.compile("tallies.c", "-gdwarf-5", "-DLIBRARY=other", support.PROGRAMS / "family.c", compiler="clang")
        self.assertIn("-gdwarf-4", self.dtprof("record", "--simulate", program, status=1).stderr)


support.main()
