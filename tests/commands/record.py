"""dtprof record, with a stand-in for perf and with the real one."""
import json
import os
import signal
import subprocess
import sys

import perfdata
import recordings
import support

# Logs each call, fails if a word of $REFUSED is among its arguments, writes a prepared recording, and runs its command.
STAND_IN = f"""#!{sys.executable}
import json, os, shutil, subprocess, sys
words = sys.argv[1:]
print(json.dumps(words), file=open("calls", "a"), flush=True)
for word, message in json.loads(os.environ["REFUSED"]).items():
    if word in words:
        sys.exit(message)
if words[words.index("-o") + 1] != "-":
    shutil.copy("prepared", words[words.index("-o") + 1])
print(os.environ.get("SAYS_" + words[0], ""), end="", file=sys.stderr)
if "--" in words:
    subprocess.run(words[words.index("--") + 1:])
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

    def record(self, units, *arguments, refused=None, status=0, env=None):
        """Returns the calls of perf that were no trials."""
        self.machines += 1
        sysfs = self.folder / f"sys{self.machines}"
        for name, value in units.items():
            path = sysfs / "bus/event_source/devices" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(value)
        (self.folder / "calls").write_text("")
        self.said = self.dtprof("record", *arguments or ["true"], status=status, env={
            "PATH": f"{self.folder}:{os.environ['PATH']}", "SYSFS_PATH": str(sysfs), "REFUSED": json.dumps(refused or {}),
            **(env or {})}).stderr
        return [call for call in map(json.loads, (self.folder / "calls").read_text().splitlines()) if "-" not in call]

    def check_choice(self, units, events, words, flags, refused=None):
        call = self.record(units, refused=refused)[0]
        self.assertEqual(call[call.index("-e") + 1], events)
        self.assertEqual({"-d", "-W", "--user-regs"} & {word.split("=")[0] for word in call}, set(flags))
        self.assertIn("--sample-cpu", call)
        self.assertIn("--buildid-mmap", call)
        self.assertRegex(self.said, f"recording with .*{words}")

    def test_intel(self):
        self.check_choice(INTEL, PEBS, "Intel PEBS", ["-d", "-W"])
        self.check_choice(HYBRID, "{cpu_core/mem-loads-aux/,cpu_core/mem-loads,ldlat=30/}:P,cpu_core/mem-stores/P,"
                          + PEBS.replace("cpu", "cpu_atom"), "Intel PEBS", ["-d", "-W"])
        self.check_choice(INTEL, "cycles:P", "precise cycles", [], refused={PEBS: "not supported"})

    def test_amd(self):
        self.check_choice(AMD, "ibs_op//", "AMD IBS", ["-d", "-W"])
        refused = {"ibs_op//": "Invalid event"}
        self.check_choice({**AMD, "ibs_op/format/swfilt": ""}, "ibs_op/swfilt=1/u", "AMD IBS", ["-d", "-W"], refused)
        self.check_choice(AMD, "cpu-clock", "timer", ["-d"], refused)

    def test_arm(self):
        self.check_choice(ARM, "arm_spe/ts_enable=1,load_filter=1,store_filter=1,jitter=1/", "Arm SPE", ["-d"])
        self.assertEqual([call[0] for call in self.record(ARM)], ["record"])

    def test_no_pmu(self):
        self.check_choice({}, "cpu-clock", "timer", ["-d"])

    def test_registers_are_named(self):
        for arguments, option in ((["--no-callers", "true"], "--user-regs="), (["-g", "true"], "--user-regs="),
                                  (["-a", "true"], "--intr-regs=")):
            names = next(word for word in self.record({}, *arguments)[0] if word.startswith(option))[len(option):].split(",")
            self.assertEqual(len(set(names)), {"x86_64": 17, "aarch64": 33}[os.uname().machine])

    def callers(self, units, *options, refused=None):
        call = self.record(units, *options, "true", refused=refused)[0]
        return call[call.index("--call-graph") + 1] if "--call-graph" in call else None, "-z" in call

    def test_callers(self):
        self.assertEqual(self.callers({}), ("dwarf,512", False))
        self.assertEqual(self.callers(INTEL), ("dwarf,512", True))
        self.assertEqual(self.callers(INTEL, "-g"), ("fp", False))
        self.assertEqual(self.callers(INTEL, "-g", "--call-graph", "lbr"), ("lbr", False))
        self.assertEqual(self.callers(INTEL, "--no-callers"), (None, False))
        for misuse in (["--no-callers", "-g"], ["--simulate", "--call-graph", "fp"]):
            self.record({}, *misuse, "true", status=2)

    def test_an_event_that_refuses_callers_is_still_taken(self):
        for word, taken, warning in (("dwarf,512", "fp", "only frame pointers"), ("-z", "fp", "only frame pointers"),
                                     ("--call-graph", None, "no owners")):
            self.assertEqual(self.callers(AMD, refused={word: "not supported"}), (taken, False))
            self.assertRegex(self.said, f"stack dumps .*not supported.*{warning}.*\n.*recording with .*AMD IBS")
        self.assertEqual(self.callers(ARM), (None, False))
        self.assertIn("SPE records no callers", self.said)
        self.record({}, "--call-graph", "lbr", "true", refused={"lbr": "no branch stacks"}, status=1)
        self.assertIn("no branch stacks", self.said)

    def test_a_fallback_is_announced_and_takes_no_count_in_another_unit(self):
        self.assertIn("30", self.record(INTEL, "-c", "30", "true")[0])
        self.assertNotIn("falls back", self.said)
        self.assertNotIn("30", self.record(INTEL, "-c", "30", "true", refused={PEBS: "not supported"})[0])
        self.assertRegex(self.said, r"mem-loads.*not supported.*falls back to precise cycles\n.*-c 30 is left out")
        says = {"SAYS_record": "The cycles event is not supported, trying to fall back to cpu-clock-ticks\n"}
        self.assertNotIn("30", self.record({}, "-e", "cycles", "-c", "30", "true", env=says)[0])
        self.assertIn("falls back to the timer", self.said)

    def test_spe_follows_threads(self):
        self.assertIn("--switch-events", self.record(ARM)[0])

    def test_the_next_command_is_quoted(self):
        self.record({}, "-o", "my run;.data", "true")
        self.assertIn("-i 'my run;.data'", self.said)

    def test_an_old_kernel_has_no_build_ids_in_mappings(self):
        calls = self.record(INTEL, refused={"--buildid-mmap": "Failed: no support to record build id in mmap events"})
        self.assertIn(PEBS, calls[0])
        self.assertNotIn("--buildid-mmap", calls[0])

    def test_options_are_passed_on(self):
        call = " ".join(self.record(INTEL, "-e", "a", "-e", "b", "-F", "99", "-a", "-o", "out", "touch", "--", "-p")[0])
        for words in ("-e a,b ", " -F 99 ", " -a ", " -o out "):
            self.assertIn(words, call)
        self.assertTrue((self.folder / "-p").exists())
        self.assertRegex(" ".join(self.record({}, "-c", "1000", "-p", "1,2", "true")[0]), " -c 1000 -p 1,2 .*-o perf.data ")

    def test_cgroups(self):
        self.assertRegex(" ".join(self.record({}, "-G", "web", "true")[0]), "-e cpu-clock .* --all-cgroups -G web -a ")
        self.assertNotIn("-a", self.record({}, "-G", "web", "-C", "0", "true")[0])
        self.assertIn("web,db", self.record({}, "-e", "a,b", "-G", "web,db", "true")[0])
        for misuse in (["-G", "web,db"], ["-G", "web", "-p", "1"], ["-G", "web", "--simulate"]):
            self.record({}, *misuse, "true", status=2)
        self.record({}, "-G", "web", "true", refused={"web": "no access to cgroup /sys/fs/cgroup/web"}, status=1)
        self.assertRegex(self.said, "-G web: .*/proc/PID/cgroup")

    def test_a_kernel_without_cgroups_in_samples(self):
        refused = {"--all-cgroups": "Kernel has no cgroup sampling support"}
        self.assertNotIn("--all-cgroups", self.record({}, "-a", "true", refused=refused)[0])
        self.record({}, "--all-cgroups", "true", refused=refused, status=1)

    def test_the_earlier_recording_is_kept(self):
        (self.folder / "perf.data").write_text("earlier")
        self.record({}, refused={"perf.data": "out of luck"}, status=1)
        self.assertEqual((self.folder / "perf.data").read_text(), "earlier")
        self.record({})
        self.assertEqual((self.folder / "perf.data.old").read_text(), "earlier")

    def test_no_permission_names_the_sysctl_and_simulate(self):
        self.assertEqual(self.record(INTEL, refused={"record": "Consider adjusting perf_event_paranoid"}, status=1), [])
        self.assertRegex(self.said, r"sysctl kernel.perf_event_paranoid=\d.*--simulate")

    def test_a_process_that_does_not_exist_is_named(self):
        beyond_pid_max = str(2**22 + 1)
        for word in beyond_pid_max, "server":
            self.record({}, "-p", f"{os.getpid()},{word}", refused={"record": "Couldn't create thread/CPU maps"}, status=1)
            self.assertIn(f"-p {word}: no such process", self.said)
            self.assertNotIn("--simulate", self.said)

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
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as running:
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
    def test_recordings_are_private(self):
        self.addCleanup(os.umask, os.umask(0))
        (self.folder / "perf.data").touch()
        for _ in range(2):
            self.dtprof("record", "true")
        self.tool("sh", "-c", '"$0" record -o - true >perf.data.piped 2>/dev/null', support.DTPROF, env=self.env)
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.folder.glob("perf.data*")], [0o600] * 3)

    def check_failed_starts(self, interpreter, *options):
        for first_line, status in ((f"#!{interpreter}", 1), ("#!/usr/bin/env absent", 127)):
            (self.folder / "script").write_text(first_line + "\n")
            (self.folder / "script").chmod(0o755)
            for name in ("perf.data", "perf.data.old"):
                (self.folder / name).write_text(name)
            self.dtprof("record", *options, "./script", status=status)
            for name in ("perf.data", "perf.data.old"):
                self.assertEqual((self.folder / name).read_text(), name)
        self.assertEqual(sorted(path.name for path in self.folder.glob("perf.data.*")), ["perf.data.failed", "perf.data.old"])

    @recordings.needs_perf
    def test_a_command_that_cannot_start_displaces_nothing(self):
        self.check_failed_starts("/bin/sh\r")

    @support.needs("valgrind")
    def test_a_simulated_command_that_cannot_start_displaces_nothing(self):
        self.check_failed_starts("/absent", "--simulate")

    @recordings.needs_perf
    def test_an_interrupt_lets_the_command_clean_up(self):
        script = "trap 'echo interrupted; stop=1' INT; echo ready; until [ $stop ]; do :; done; sleep 0.5; echo clean"
        for send in (os.killpg, os.kill):
            with subprocess.Popen([support.DTPROF, "record", "sh", "-c", script], cwd=self.folder, env=self.env, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as running:
                self.assertEqual(running.stdout.readline(), "ready\n")
                send(running.pid, signal.SIGINT)
                self.assertEqual((running.communicate()[0], running.returncode), ("interrupted\nclean\n", 0))

    @support.needs("valgrind")
    def test_children_that_outlive_a_simulated_command(self):
        self.compile("tallies.c")
        self.dtprof("record", "--simulate", "sh", "-c", "./program &")
        self.assertEqual(self.members("struct tallies", "Dr"), {"seen": 1000})
        os.mkfifo(self.folder / "idle")
        said = self.dtprof("record", "--simulate", "sh", "-c", "exec >/dev/null 2>&1; read line <idle &").stderr
        (self.folder / "idle").write_text("\n")
        self.assertIn("their counts are missing", said)
        self.assertIn("lacks the counts", self.complaint(status=0))

    def two_builds(self, *flags):
        """Builds apple and pear, which chase a struct of their own name; `program` is a copy of apple."""
        for name in ("apple", "pear"):
            self.compile("chase.c", f"-DNAME={name}", *flags, output=name)
        self.tool("cp", "apple", "program")

    def fruit(self):
        return {name.split()[1]: count for name, count in self.counts("type").items() if name in ("struct apple", "struct pear")}

    @recordings.needs_perf
    def test_each_build_at_one_path_keeps_its_samples(self):
        self.two_builds()
        self.dtprof("record", "sh", "-c", "./program 400; cp pear program; ./program 400; rm program")
        self.assertEqual(self.fruit().keys(), {"apple", "pear"})

    @recordings.needs_perf
    def test_a_program_that_a_thread_starts_is_kept(self):
        self.two_builds()
        # The program runs until its copy is there.
        script = """import glob, os, subprocess, threading, time
def run():
    child = subprocess.Popen(["./program", "60000"])
    while child.poll() is None and not (glob.glob(".debug/**/program/*/elf", recursive=True) and is_busy(child.pid)):
        time.sleep(0.01)
    child.kill()
    child.wait()
    os.remove("program")
def is_busy(pid):
    return int(open(f"/proc/{pid}/stat").read().split()[13]) > 5
threading.Thread(target=run).start()"""
        self.dtprof("record", sys.executable, "-c", script)
        self.assertEqual(self.fruit().keys(), {"apple"})

    @support.needs("valgrind")
    def test_each_simulated_build_at_one_path_keeps_its_counts(self):
        for flags in ([], ["-Wl,--build-id=none"]):
            self.two_builds(*flags)
            self.dtprof("record", "--simulate", "sh", "-c", "./program 300; cp pear program; ./program 300; rm program")
            self.assertEqual(self.fruit().keys(), {"apple", "pear"})

    @recordings.needs_perf
    def test_plain_perf_gives_no_samples_to_a_later_build(self):
        for script in ("cp pear program", "rm program; cp pear program", "cp -p pear program"):
            self.two_builds()
            self.tool("perf", "record", "-q", "-N", "--no-bpf-event", "-e", "cpu-clock:u", "-o", "perf.data",
                      "sh", "-c", f"./program 100; {script}")
            self.assertEqual(self.fruit(), {})

    @recordings.needs_perf
    def test_a_binary_with_no_build_id_is_kept(self):
        for options, expected in (([], {"apple"}), (["-N"], set())):
            self.two_builds("-Wl,--build-id=none")
            self.dtprof("record", *options, "./program", "100")
            self.tool("cp", "-p", "pear", "program")
            self.assertEqual(self.fruit().keys(), expected)
        self.two_builds("-Wl,--build-id=none")
        self.dtprof("record", "sh", "-c", "./program 400; cp -p pear program")
        self.assertEqual(self.fruit().keys(), {"apple"})

    @recordings.needs_perf
    def test_perfs_hard_link_is_replaced_by_a_copy(self):
        self.two_builds()
        self.tool("perf", "buildid-cache", "--add", "program", env=self.env)
        self.dtprof("record", "./program", "100")
        self.tool("cp", "pear", "program")
        self.assertEqual(self.fruit().keys(), {"apple"})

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
