"""Profiles from the real writers: Go's runtime, gperftools, and `go tool pprof -proto`."""
import collections
import functools
import http.server
import os
import subprocess
import threading

import support
from binaries import BinaryTest
from support import PROGRAMS, needs

GO_ENV = dict(os.environ, CGO_ENABLED="0")


class WriterTest(BinaryTest):
    def convert(self, *profiles):
        self.tool("go", "tool", "pprof", "-proto", "-output", "merged.pb.gz", *profiles,
                  env=dict(GO_ENV, PPROF_TMPDIR=str(self.folder)), stderr=subprocess.DEVNULL)
        return "merged.pb.gz"

    def places(self, profile, *arguments):
        """{(type, member): samples}."""
        found = collections.Counter()
        for row in self.json("report", "-s", "type,typeoff", "-i", profile, *arguments)["rows"]:
            found[row["type"], row["member"]] += row["samples"][0]
        return found

    def assert_mostly(self, places, type_name, member):
        """Samples follow CPU time, so a busy machine gives no fewer."""
        on_member = sum(count for (name, part), count in places.items() if part == member and name.endswith(type_name))
        self.assertGreaterEqual(on_member, 0.8 * sum(places.values()), places)


@needs("go")
class Go(WriterTest):
    def build(self, output, *flags, member="weight", is_reordered=False):
        source = (PROGRAMS / "skid.go").read_text().replace("weight", member)
        if is_reordered:
            source = source.replace("\tlabel  [48]byte\n", "").replace(" int64\n}", " int64\n\tlabel [48]byte\n}")
        (self.folder / "skid.go").write_text(source)
        self.tool("go", "build", *flags, "-o", output, "skid.go", env=GO_ENV)
        return self.folder / output

    def profile(self, program, name, *steps):
        self.tool(program, name, *steps, stderr=subprocess.DEVNULL)
        return name

    def serve(self):
        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 functools.partial(Handler, directory=self.folder / "served"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.env.update(DEBUGINFOD_URLS=f"http://127.0.0.1:{server.server_port}", no_proxy="127.0.0.1",
                        DEBUGINFOD_CACHE_PATH=str(self.folder / "downloads"))

    def test_the_miss_goes_to_its_member_until_the_program_is_rebuilt(self):
        profile = self.profile(self.build("program"), "cpu.pprof")
        places = self.places(profile)
        self.assert_mostly(places, "main.node", "weight")
        self.assertEqual(self.places(self.convert(profile)), places)
        self.assertLess(sum(count for (_, member), count in self.places(profile, "--skid=none").items()
                            if member == "weight"), 0.2 * sum(places.values()))
        self.build("program", is_reordered=True)
        self.assert_problem("changed-binary", "is not the file that was recorded", "-i", profile)

    def test_the_profiles_lines_tell_builds_apart_where_nothing_else_does(self):
        for flags in ["-ldflags=-buildid="], ["-ldflags=-B 0x1234", "-buildmode=pie"]:
            profile = self.profile(self.build("program", *flags), "cpu.pprof", 3000000)
            self.assertIn("weight", {member for _, member in self.places(profile, "--binary", "program")})
            self.build("program", *flags, "-gcflags=-N")
            self.assert_problem("changed-binary", r"line \d+, in .* is not where", "-i", profile, "--binary", "program")

    def test_a_fleet_with_two_builds_at_one_path(self):
        profiles, expected = [], collections.Counter()
        for build_id, member in ("11" * 20, "weight"), ("22" * 20, "height"):
            program = self.build("server", "-buildmode=pie", f"-ldflags=-B 0x{build_id}", member=member)
            for host in "ab":
                profiles.append(self.profile(program, f"{member}-{host}.pprof", 3000000))
                expected += self.places(profiles[-1])
            served = self.folder / "served/buildid" / build_id
            self.split(program, served / "debuginfo")
            program.rename(served / "executable")
        merged = self.convert(*profiles)
        self.assertEqual({each["reason"] for each in self.json("report", "-i", merged)["problems"]}, {"no-binary"})
        self.serve()
        self.assertEqual(self.places(merged), expected)
        self.assertLessEqual({"weight", "height"}, {member for _, member in expected})

    def test_two_builds_with_no_ids_that_were_merged_give_no_members(self):
        profiles = [self.profile(self.build("server", "-ldflags=-buildid=", is_reordered=is_reordered),
                                 f"{is_reordered}.pprof", 3000000) for is_reordered in (False, True)]
        self.assertEqual({member for _, member in self.places(self.convert(*profiles))}, {""})


class Gperftools(WriterTest):
    def setUp(self):
        super().setUp()
        if "/" not in self.tool("gcc", "-print-file-name=libprofiler.so"):
            self.skipTest("needs gperftools")
        self.program = self.compile("callers.c", "-Wl,--no-as-needed", "-lprofiler")

    def profile(self, name):
        self.tool(self.program, "long", env=dict(os.environ, CPUPROFILE=name, CPUPROFILE_FREQUENCY="1000"),
                  stderr=subprocess.DEVNULL)
        return name

    def test_its_own_format_gives_owners(self):
        (name, member), _ = self.places(self.profile("cpu.prof")).most_common(1)[0]
        self.assertEqual((name, member), ("struct account", "lock.word"))

    @needs("go")
    def test_converting_and_merging_move_no_sample(self):
        profiles = self.profile("a.prof"), self.profile("b.prof")

        def instructions(*inputs):
            rows = self.json("report", "-s", "symoff", "--skid=none", *(f"-i{each}" for each in inputs))["rows"]
            return sorted(str(row) for row in rows)
        # Without the program, pprof would take the first profile for it.
        self.assertEqual(instructions(self.convert(self.program, *profiles)), instructions(*profiles))


if __name__ == "__main__":
    support.main()
