"""Programs in mount namespaces: their files are found there, kept, and never taken from the host."""
import os
import shutil
import subprocess
import time
import unittest

import recordings
import support
from perfdata import PerfData

NO_ID = "-Wl,--build-id=none"
# Each container has a file system of its own, which ends with it.
ENTER = 'mount -t tmpfs none root && cp -a "$0"/. root && cd root && mkdir old && {} "$@"'
PIVOT, CHROOT = "pivot_root . old && exec", "exec chroot ."


def succeeds(*command):
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True).returncode == 0


needs_namespaces = unittest.skipUnless(
    succeeds("unshare", "-rm", "sh", "-c", "mount -t tmpfs none /tmp && command -v pivot_root chroot"),
    "needs unshare, pivot_root, and permission to make namespaces")
needs_whole_machine = unittest.skipUnless(
    succeeds("perf", "record", "--no-bpf-event", "-N", "-a", "-e", "cpu-clock", "-o", "-", "true"),
    "needs permission to record the whole machine")


class ContainerTest(recordings.RecordingTest):
    def setUp(self):
        super().setUp()
        (self.folder / "root").mkdir()
        self.path = self.folder / "service"  # the same on the host and in each container

    def inside(self, image, path):
        place = self.folder / image / str(path).lstrip("/")
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def build(self, name, *flags):
        """Makes the image `name`, whose service chases a `struct name`."""
        return self.compile("chase.c", "-static", f"-DNAME={name}", *flags, output=self.inside(name, self.path))

    def build_on_host(self, *flags):
        self.compile("chase.c", "-static", "-DNAME=host", *flags, output=self.path)

    def split(self, program, debug_file):
        self.tool("objcopy", "--only-keep-debug", program, debug_file)
        self.tool("objcopy", "--strip-debug", f"--add-gnu-debuglink={debug_file}", program)

    def by_id(self, program):
        digits = PerfData().map(program).build_id().hex()
        return f"/usr/lib/debug/.build-id/{digits[:2]}/{digits[2:]}.debug"

    def command(self, image, milliseconds, how=PIVOT):
        return ["unshare", "-rm", "sh", "-c", ENTER.format(how), image, str(self.path), str(milliseconds)]

    def start(self, image, how=PIVOT):
        process = subprocess.Popen(self.command(image, 60000, how), cwd=self.folder)
        self.addCleanup(self.stop, process)
        while not os.readlink(f"/proc/{process.pid}/exe").endswith("service"):
            time.sleep(0.01)
        return process

    def stop(self, process):
        process.kill()
        process.wait()

    def perf(self, *arguments):
        self.tool("perf", "record", "-q", "--no-bpf-event", "-e", "cpu-clock:u", "-o", "perf.data", *arguments,
                  env=self.env)

    def chased(self, *arguments):
        """The structs of chase.c that the report names."""
        return {name.split()[1] for name in self.counts("type", *arguments)
                if name in ("struct red", "struct blue", "struct host")}


@needs_namespaces
@recordings.needs_perf
class Recording(ContainerTest):
    def record(self, *images, how=PIVOT):
        """The containers are gone afterwards."""
        processes = [self.start(image, how) for image in images]
        self.dtprof("record", "-p", ",".join(str(process.pid) for process in processes), "sleep", "0.4")
        for process in processes:
            self.stop(process)

    def test_three_files_at_one_path(self):
        for flags in ([], [NO_ID]):
            with self.subTest(flags=flags):
                self.build("red", *flags)
                self.build("blue", *flags)
                self.build_on_host(*flags)
                self.record("red", "blue")
                self.assertEqual(self.chased(), {"red", "blue"})

    def test_chroot(self):
        self.build("red")
        self.record("red", how=CHROOT)
        self.assertEqual(self.chased(), {"red"})

    def test_a_command_that_makes_a_container(self):
        self.build("red")
        self.dtprof("record", *self.command("red", 400))
        self.assertEqual(self.chased(), {"red"})

    @needs_whole_machine
    def test_a_container_that_ends_first_and_is_not_the_commands(self):
        program = self.build("red")
        self.split(program, self.inside("red", self.by_id(program)))
        with subprocess.Popen([support.DTPROF, "record", "-a", "sh", "-c", "echo; read line"], cwd=self.folder,
                              env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as recorder:
            recorder.stdout.readline()
            self.tool(*self.command("red", 500))
            recorder.communicate(b"\n")
        self.assertEqual(self.chased("--comms", "service"), {"red"})

    def test_debug_files_are_kept(self):
        program = self.build("red")
        self.split(program, self.inside("red", "/store/red"))
        self.inside("red", self.by_id(program)).symlink_to("/store/red")
        self.split(self.build("blue", NO_ID), self.inside("blue", f"/usr/lib/debug{self.path}.dbg"))
        self.record("red", "blue")
        self.assertEqual(self.chased(), {"red", "blue"})

    def test_a_debug_link_never_climbs_to_the_host(self):
        program, outside = self.build("red"), self.folder / "outside.debug"
        self.tool("objcopy", "--only-keep-debug", program, outside)
        name = ("../" * 30 + str(outside)).encode()
        (self.folder / "link").write_bytes(name + bytes(4 - len(name) % 4 + 4))
        self.tool("objcopy", "--strip-debug", "--add-section", ".gnu_debuglink=link", program)
        self.record("red")
        self.assertEqual(self.chased(), set())
        outside.rename(self.inside("red", outside))
        self.record("red")
        self.assertEqual(self.chased(), {"red"})

    @support.needs("dwz")
    def test_a_dwz_file_is_kept_and_never_the_hosts(self):
        program = self.build("red")
        name = self.folder / "shared.dwz"
        self.tool("dwz", "-m", name, "-M", name, program, shutil.copy(program, self.folder / "twin"))
        self.record("red")
        self.assertEqual(self.chased(), set())
        name.rename(self.inside("red", name))
        self.record("red")
        self.assertEqual(self.chased(), {"red"})


@needs_namespaces
@recordings.needs_perf
class Reporting(ContainerTest):
    def record(self, image, *options):
        process = self.start(image)
        self.perf("-N", *options, "-p", process.pid, "sleep", "0.3")
        return process

    def test_a_living_container(self):
        for flags in ([], [NO_ID]):
            with self.subTest(flags=flags):
                self.build("red", *flags)
                self.build("blue", *flags)
                self.build_on_host(*flags)
                other, process = self.start("blue"), self.record("red")
                self.assertEqual(self.chased(), {"red"})
                self.stop(process)
                self.assertEqual(self.chased(), set())
                self.stop(other)

    def test_another_process_has_the_file(self):
        program = self.build("red")
        self.split(program, self.inside("red", self.by_id(program)))
        self.stop(self.record("red"))
        self.start("red")
        self.assertEqual(self.chased(), {"red"})

    def test_perf_notes_the_hosts_build_id_once_the_container_is_gone(self):
        self.build("red")
        self.build_on_host()
        self.perf(*self.command("red", 300))
        self.assertNotIn("host", self.chased())

    def test_a_reused_pid(self):
        self.build("blue", NO_ID)
        pid = self.start("blue").pid
        status = os.stat(f"/proc/{pid}/root{self.path}")
        for minor, expected in ((os.minor(status.st_dev), {"blue"}), (os.minor(status.st_dev) + 1, set())):
            data = PerfData()
            image = data.map(self.inside("blue", self.path), name="/elsewhere", pid=pid + 1)
            for offset, address, size in image.code():
                data.map_range(str(self.path), address, size, offset, pid, identity=(0, minor, status.st_ino, 0))
            for byte in range(128):
                data.sample(image.at("main") + byte, pid=pid)
            time.sleep(0.02)  # so that the recording is younger than the file
            data.write(self.folder / "perf.data")
            self.assertEqual(self.chased(), expected)

    def test_symfs(self):
        program = self.build("red")
        self.split(program, self.inside("red", self.by_id(program)))
        self.stop(self.record("red", "-B"))
        program.rename(self.inside("red", "/store/service"))
        program.symlink_to("/store/service")
        root = f"/proc/{self.start('red').pid}/root"
        self.assertEqual(self.chased(), set())
        (self.folder / "link").symlink_to(root)
        for spelling in (root, root + "/", root + "/..", "link", "red/../link/"):
            self.assertEqual(self.chased("--symfs", spelling), {"red"})

    def test_an_unpacked_image_as_symfs(self):
        for flags, through_host in (([], {"red"}), ([NO_ID], set())):
            with self.subTest(flags=flags):
                self.inside("red", self.path).unlink(missing_ok=True)
                program, target = self.build("red", *flags), self.folder / "target"
                self.stop(self.record("red", "--buildid-mmap"))
                program.rename(target)
                program.symlink_to(target)
                self.assertEqual(self.chased("--symfs", "red"), through_host)
                target.rename(self.inside("red", target))
                self.assertEqual(self.chased("--symfs", "red"), {"red"})
                self.inside("red", target).unlink()

    def test_source_is_the_containers(self):
        source, secret = self.folder / "source" / "chase.c", self.folder / "secret"
        self.build("red", f"-fdebug-prefix-map={support.PROGRAMS}={source.parent}")
        source.parent.mkdir()
        for path in (source, secret):
            path.write_text("of the host\n" * 200)
        self.inside("red", source).symlink_to(secret)
        process = self.record("red")
        root = f"/proc/{process.pid}/root"

        def annotate(*options):
            return self.dtprof("annotate", "--stdio", *options, "main").stdout

        spellings = ([], ["--prefix", root], ["--prefix", "red"])
        for options in spellings:
            self.assertNotIn("of the host", annotate(*options))
        for path in (f"{root}{secret}", self.inside("red", secret)):
            with open(path, "w") as file:
                file.write("of the container\n" * 200)
        for options in spellings:
            self.assertIn("of the container", annotate(*options))
        self.dtprof("record", "-p", process.pid, "sleep", "0.3")
        self.stop(process)
        self.assertIn("ran in a container", annotate())
        self.assertNotIn("of the host", annotate())
        self.assertIn("of the host", annotate("--prefix", "/"))

    def test_links_stay_inside_and_a_fifo_is_not_opened(self):
        program, outside = self.build("red"), self.folder / "outside.debug"
        self.split(program, outside)
        self.inside("red", self.by_id(program)).symlink_to(outside)
        self.inside("red", outside).symlink_to("../" * 20 + f"{outside}.far")
        shutil.copy(outside, f"{outside}.far")
        os.mkfifo(f"{program}.debug")
        root = f"/proc/{self.record('red').pid}/root"
        for options in ([], ["--symfs", root]):
            self.assertEqual(self.chased(*options), set())
        shutil.copy(outside, f"{root}{outside}.far")
        self.assertEqual(self.chased(), {"red"})


if __name__ == "__main__":
    support.main()
