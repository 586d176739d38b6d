"""Debug information in each form and place, and what is said when it cannot be had."""
import http.server
import os
import shutil
import subprocess
import threading

import support
from binaries import DEBIT, BinaryTest
from perfdata import PerfData


class DebugTest(BinaryTest):
    def assert_typed(self, program, *arguments, **options):
        self.assertEqual(self.touched(program, "read_debit", *arguments, **options), [DEBIT])
        self.assertEqual(self.touched(program, "audit_open", *arguments, **options), [("struct audit", "opened")])

    def assert_untyped(self, program, pattern, *arguments, **options):
        for _ in "cold", "warm":
            done = self.dtprof("resolve", program, "1000", "1130", "--json", *arguments, **options)
            self.assertRegex(done.stderr, pattern)
            self.assertNotIn('"type"', done.stdout)


class Forms(DebugTest):
    def check(self, compiler, *forms):
        for flags in forms:
            with self.subTest(flags):
                self.assert_typed(self.ledger(*flags.split(), compiler=compiler))

    def test_gcc(self):
        self.check("gcc", "-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-gdwarf64", "-g3", "-flto", "-gz=zlib",
                   "-gdwarf-4 -fdebug-types-section", "-gdwarf-5 -fdebug-types-section", "-gdwarf-4 -gsplit-dwarf",
                   "-gdwarf-5 -gsplit-dwarf", "-gsplit-dwarf -gz", "-ffunction-sections -Wl,--gc-sections", "-Wl,--build-id=none")

    @support.needs("clang")
    def test_clang(self):
        self.check("clang", "-gdwarf-4", "-gdwarf-5", "-gz=zlib")
        for version in "45":
            self.tool("clang", "-O2", f"-gdwarf-{version}", "-gsplit-dwarf", "-c", support.PROGRAMS / "ledger.c",
                      support.PROGRAMS / "ledger_audit.c")
            self.tool("clang", "ledger.o", "ledger_audit.o", "-o", "split")
            self.assert_typed("split")

    @support.needs("clang")
    def test_a_struct_that_only_another_unit_defines(self):
        for compiler, flag in (("clang", "-g"), ("gcc", "-flto")):
            self.assertIn(("struct audit", "checked"), self.touched(self.ledger(flag, compiler=compiler), "peek_audit"))

    def test_compressed_sections(self):
        for method in ("zlib", "zlib-gnu", "zstd"):
            with self.subTest(method):
                self.tool("objcopy", f"--compress-debug-sections={method}", self.ledger(), method)
                self.assert_typed(method)

    def damage_lines(self, path):
        header = next(line for line in self.tool("objdump", "-h", path).splitlines() if ".debug_line " in line)
        with open(path, "r+b") as file:
            file.seek(int(header.split()[5], 16) + 24)  # past the compression header
            file.write(bytes(8))

    def test_compressed_lines_are_inflated_only_for_a_view_of_lines(self):
        program = self.ledger("-gz=zlib")
        self.record(program, ["read_debit"])
        self.assertRegex(self.dtprof("report", "-s", "srcline", "--no-cache").stdout, r"ledger\.c:\d+")
        self.damage_lines(program)
        self.record(program, ["read_debit"])
        self.assertEqual(self.outcome(), DEBIT)
        self.assertRegex(self.dtprof("report", "-s", "srcline", status=1).stderr, r"is damaged: its section \.debug_line")

    def test_a_missing_dwo_file_is_named_and_found_later(self):
        program = self.ledger("-gsplit-dwarf")
        for part in self.folder.glob("*.dwo"):
            part.rename(part.with_suffix(".away"))
        self.assert_untyped(program, r"program-ledger\.dwo cannot be used.*restore")
        for part in self.folder.glob("*.away"):
            part.rename(part.with_suffix(".dwo"))
        self.assert_typed(program)

    def test_type_units_in_dwo_files_are_explained(self):
        self.assert_untyped(self.ledger("-gsplit-dwarf", "-fdebug-types-section"), "without -fdebug-types-section")

    def test_a_dwo_file_of_another_build_is_not_used(self):
        self.ledger("-gsplit-dwarf").rename(self.folder / "old")
        self.ledger("-gsplit-dwarf", "-DREORDERED")
        self.assertEqual(self.touched("old", "read_debit"), [])
        self.assertRegex(self.dtprof("resolve", "old", "read_debit+0").stderr, r"program-ledger\.dwo.*another build")

    @support.needs("dwp")
    def test_a_dwp_package_is_read_or_explained(self):
        program = self.ledger("-gdwarf-4", "-gsplit-dwarf")
        self.tool("dwp", "-e", program)
        for part in self.folder.glob("*.dwo"):
            part.unlink()
        version = tuple(map(int, self.tool("pkg-config", "--modversion", "libdw").split(".")))
        if version >= (0, 191):
            self.assert_typed(program)
        else:
            self.assert_untyped(program, r"program\.dwp.*needs libdw 0\.191")

    @support.needs("dwz")
    def test_dwz(self):
        for name, flags in (("program", []), ("other", ["-DREORDERED"])):
            shutil.copy(self.ledger(*flags, output=name), self.folder / "twin")
            self.tool("dwz", "-m", f"{name}.shared", "-M", "/usr/lib/debug/.dwz/ledger.debug", name, "twin")
        shared = self.folder / "debug/.dwz/ledger.debug"
        shared.parent.mkdir(parents=True)
        self.assert_untyped("program", "needs the dwz file .*ledger.debug", "--debug-dir", "debug")
        shutil.copy(self.folder / "other.shared", shared)
        self.assert_untyped("program", "from another build", "--debug-dir", "debug")
        shutil.copy(self.folder / "program.shared", shared)
        self.assert_typed("program", "--debug-dir", "debug")

    @support.needs("dwz")
    def test_the_compressed_lines_of_a_dwz_file_are_inflated_too(self):
        program = self.ledger()
        shared = self.folder / "shared.dwz"
        self.tool("dwz", "-m", shared, "-M", shared, program, shutil.copy(program, self.folder / "twin"))
        lines = self.folder / "lines"
        self.tool("objcopy", f"--dump-section=.debug_line={lines}", shared)
        lines.write_bytes(lines.read_bytes() + bytes(4096))  # objcopy compresses only where that gains
        self.tool("objcopy", f"--update-section=.debug_line={lines}", shared)
        self.tool("objcopy", "--compress-debug-sections=zlib", shared)
        self.record(program, ["read_debit"])
        self.assertRegex(self.dtprof("report", "-s", "srcline", "--no-cache").stdout, r"ledger\.c:\d+")
        self.damage_lines(shared)
        self.assert_untyped(program, r"shared\.dwz cannot be used: its section \.debug_line")

    @support.needs("xz")
    def test_mini_debuginfo_adds_to_the_dynamic_symbols(self):
        program = self.ledger("-g0", "-Wl,--export-dynamic-symbol=audit_open")
        expected = self.rows("--all", program)
        self.assertLessEqual({"read_debit", "audit_open"}, {row["function"] for row in expected})
        self.split(program, "mini")
        self.tool("objcopy", "--strip-symbol=audit_open", "--remove-section=.comment", "mini")
        self.tool("xz", "mini")
        self.tool("objcopy", "--add-section=.gnu_debugdata=mini.xz", program, "whole")
        self.assertEqual(self.rows("--all", "whole"), expected)
        os.truncate(self.folder / "mini.xz", 200)
        self.tool("objcopy", "--add-section=.gnu_debugdata=mini.xz", program, "cut")
        names = {row["function"] for row in self.rows("--all", "cut")}
        self.assertEqual(names & {"read_debit", "audit_open"}, {"audit_open"})

    def test_a_unit_without_debug_information(self):
        self.tool("gcc", "-O2", "-c", support.PROGRAMS / "ledger_audit.c")
        program = self.compile("ledger.c", "ledger_audit.o")
        self.assertEqual(self.touched(program, "read_debit"), [DEBIT])
        self.record(program, ["audit_open"])
        self.assert_problem("no-debuginfo", "program has no debug information for some functions.*-g")


class Places(DebugTest):
    def test_each_place_is_searched(self):
        program = self.ledger()
        by_id = self.build_id_path(program)
        kept = self.split(program, "ledger.dbg", "--add-gnu-debuglink=ledger.dbg").rename(self.folder / "kept")
        for place, *arguments in (["ledger.dbg"], [".debug/ledger.dbg"], [f".debug/{by_id}/debug"], [f".debug/{by_id}/elf"],
                                  [f"debug/{by_id}.debug", "--debug-dir", "debug"],
                                  [f"debug{self.folder}/ledger.dbg", "--debug-dir", "debug/"],
                                  [f"root/usr/lib/debug/{by_id}.debug", "--symfs", "root"]):
            with self.subTest(place):
                self.assert_untyped(program, "program is stripped.*install its debug package", *arguments)
                (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(kept, self.folder / place)
                self.assert_typed(program, *arguments)
                (self.folder / place).unlink()

    def test_a_debug_file_of_another_build_is_refused(self):
        for flags in ([], ["-Wl,--build-id=none"]):
            program = self.ledger(*flags)
            self.split(program, "ledger.dbg", "--add-gnu-debuglink=ledger.dbg")
            self.assert_typed(program)
            self.split(self.ledger(*flags, "-DREORDERED", output="other"), "ledger.dbg")
            self.assert_untyped(program, r"ledger\.dbg cannot be used: it is from another build")

    def test_a_debug_file_that_is_a_fifo_is_not_opened(self):
        program = self.ledger()
        self.split(program, "ledger.dbg", "--add-gnu-debuglink=ledger.dbg").unlink()
        os.mkfifo(self.folder / "ledger.dbg")
        self.assert_untyped(program, "not a regular file")

    def test_a_mistyped_folder_is_named(self):
        program = self.ledger()
        for option in ("--debug-dir", "--symfs"):
            self.assertRegex(self.dtprof("resolve", option, "absent", program, "0").stderr, f"{option} absent.*No such")


@support.needs("debuginfod")
class Server(DebugTest):
    """The protocol is a GET of /buildid/ID/debuginfo or /buildid/ID/executable."""

    def setUp(self):
        super().setUp()
        self.requests, test = [], self
        self.before_answer = lambda: None

        class Handler(http.server.SimpleHTTPRequestHandler):
            def do_GET(self):
                test.before_answer()
                super().do_GET()

            def log_message(self, *_):
                test.requests.append(self.path)

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 lambda *call: Handler(*call, directory=self.folder / "served"))
        server.handle_error = lambda *_: None  # a client that has timed out
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.env.update(DEBUGINFOD_URLS=f"http://127.0.0.1:{server.server_port}", no_proxy="127.0.0.1",
                        DEBUGINFOD_CACHE_PATH=str(self.folder / "downloads"))
        self.program = self.ledger()
        self.record(self.program, ["read_debit"], identify="mmap")
        self.served = self.serve(self.program)

    def serve(self, program):
        folder = self.folder / "served/buildid" / self.build_id_path(program)[10:].replace("/", "")
        return self.split(program, folder / "debuginfo").parent

    def test_requests_overlap(self):
        with open(support.DTPROF, "rb") as program:
            if b"__tsan_init" in program.read():
                self.skipTest("ThreadSanitizer takes the descriptor tables of the requests' threads for one")
        data = PerfData()
        programs = [self.ledger(f"-Wl,--build-id=0x{number:040x}", output=f"p{number}") for number in (1, 2, 3)]
        for program in programs:
            data.sample(data.map(program, identify="mmap").at("read_debit"))
            self.serve(program)
        data.write(self.folder / "perf.data")
        self.before_answer = threading.Barrier(len(programs), timeout=30).wait
        report = self.json("report", "-s", "dso,type")
        self.assertEqual([row["type"] for row in report["rows"]], ["struct ledger"] * len(programs))

    def test_a_terminal_is_told_of_a_slow_request(self):
        is_told = threading.Event()
        self.before_answer = lambda: is_told.wait(30)
        screen, terminal = os.openpty()
        with open(screen, "rb", buffering=0) as shown, subprocess.Popen(
                [support.DTPROF, "resolve", self.program, "0"], env=self.env, stdout=subprocess.DEVNULL, stderr=terminal):
            os.close(terminal)
            self.assertIn(b"Fetching from debuginfod: 1 file under way", shown.read(200))
            is_told.set()

    def test_a_time_out_is_not_final(self):
        is_over = threading.Event()
        self.before_answer = is_over.wait
        self.assertEqual(self.outcome(env={"DEBUGINFOD_TIMEOUT": "1", "DEBUGINFOD_RETRY_LIMIT": "0"})[0], "no-symbol")
        is_over.set()
        self.assertEqual(self.outcome(), DEBIT)

    def test_a_debug_file_is_fetched_only_when_a_server_is_named(self):
        self.assert_untyped(self.program, "DEBUGINFOD_URLS", env={"DEBUGINFOD_URLS": ""})
        self.assertEqual(self.requests, [])
        self.assert_typed(self.program)

    def test_a_missing_binary_is_fetched(self):
        self.program.rename(self.served / "executable")
        self.assertEqual(self.outcome(), DEBIT)

    def test_a_refusal_is_not_final(self):
        (self.served / "debuginfo").rename(self.folder / "later")
        self.assert_untyped(self.program, "is stripped")
        (self.folder / "later").rename(self.served / "debuginfo")
        shutil.rmtree(self.folder / "downloads")
        self.assert_typed(self.program)

    def test_a_served_file_of_another_build_is_refused(self):
        self.split(self.ledger("-DREORDERED", output="other"), self.served / "debuginfo")
        self.assert_untyped(self.program, "from another build")


support.main()
