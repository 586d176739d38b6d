"""pprof profiles that the tests write: their forms, their binaries, and what is refused."""
import gzip
import re
import shutil
import struct
import time

import pprofdata
import recordings
import support
from binaries import BinaryTest
from pprofdata import PERIOD, Profile

SEEN = ("struct tallies", "seen")


class ProfileTest(recordings.RecordingTest, BinaryTest):
    def setUp(self):
        super().setUp()
        self.program = self.tallies()

    def tallies(self, *flags, **options):
        return self.compile("tallies.c", "-fcf-protection=none", *flags, **options)

    def after(self, image, function, instruction):
        """The address that follows the function's first such instruction."""
        code = self.tool("objdump", f"--disassemble={function}", "--no-show-raw-insn", image.path)
        return image.at(int(re.search(rf"\t{instruction}.*\n *(\w+):", code)[1], 16))

    def profile(self, program=None, types=pprofdata.CPU, began=0, **mapping):
        """Three samples that waited for `seen`, which is at `self.late`."""
        profile = Profile(types, began)
        self.image = profile.map(program or self.program, **mapping)
        self.late = self.after(self.image, "read_seen", "(?:mov|ldr)")
        profile.sample(self.late, count=3)
        return profile

    def save(self, data):
        (self.folder / "perf.data").write_bytes(data)


class Forms(ProfileTest):
    def test_each_form_gives_the_same_from_a_file_and_a_pipe(self):
        profile = self.profile()
        for data in (profile.proto(), profile.proto(packed=False), profile.gzipped(), profile.gperftools(),
                     gzip.compress(profile.gperftools())):
            self.save(data)
            self.assertEqual(self.outcome(), SEEN)
            self.assertEqual(self.outcome("-i", "-", input=data, text=False), SEEN)
            self.assertEqual(self.events("-i", "perf.data", "-i", "perf.data"), [("cpu-clock", 6, 6 * PERIOD)])
            self.assertEqual(self.complaint(status=0), "")

    def test_either_value_is_enough_and_their_order_is_free(self):
        for types in pprofdata.CPU[:1], pprofdata.CPU[1:], pprofdata.CPU[::-1]:
            self.save(self.profile(types=types).proto())
            self.assertEqual(self.events(), [("cpu-clock", 3, 3 * PERIOD)])

    def test_addresses_with_no_file_are_counted(self):
        profile = self.profile()
        profile.mappings.append((0x9000, 0xa000, 0, "[kernel.kallsyms]", "", 0))
        profile.sample(0x9100)
        profile.sample(0x100, count=2)
        profile.sample()
        for data in profile.proto(), profile.gperftools():
            self.save(data)
            self.assertEqual(self.counts("dso"), {"program": 3, "[kernel.kallsyms]": 1, "[unknown]": 3})

    def test_the_other_commands_take_it(self):
        self.save(self.profile().gzipped())
        self.assertIn("seen", self.dtprof("annotate", "read_seen").stdout)
        self.assertIn("100.00% of samples", self.dtprof("layout", "tallies").stdout)
        self.assertIn("tallies", self.dtprof("diff", "perf.data", "perf.data").stdout)
        self.assertIn("dtprof record", self.dtprof("sharing", status=1).stderr)
        self.assertIn("no samples with times", self.complaint("--time", "1,2"))

    def test_callers_give_the_owner_as_return_addresses_or_one_less(self):
        program = self.compile("callers.c", "-fcf-protection=none")
        for less in 0, 1:
            profile = Profile()
            image = profile.map(program)
            leaf = self.after(image, "take", "(?:lock|str)")
            callers = [self.after(image, name, "(?:call|bl)") - less for name in ("inner_relay", "outer_relay", "pay")]
            profile.sample(leaf, *callers)
            self.save(profile.proto())
            self.assertEqual(self.outcome(), ("struct account", "lock.word"))
            profile.sample(leaf, leaf, *callers)
            self.save(profile.gperftools())
            self.assertEqual(self.outcome(), ("struct account", "lock.word"))
            profile.stacks = [(1, [leaf, *callers[1:]])]
            self.save(profile.proto())
            self.assertEqual(self.outcome(), ("struct spinlock", "word"))


class GoStacks(ProfileTest):
    def runtime_frame(self, profile, function, start_line=0):
        profile.stacks.clear()
        profile.name(0x100, function, start_line)
        return 0x100

    def assert_sampled_at_late(self, profile):
        self.save(profile.proto())
        self.assertEqual(self.outcome(), SEEN)
        self.assertNotIn("seen", str(self.json("report", "-s", "typeoff", "--skid=none")["rows"]))

    def test_a_sample_in_the_preemption_is_of_the_place_that_was_preempted(self):
        for start_line, less in (0, 1), (8, 0):
            profile = self.profile()
            profile.sample(self.runtime_frame(profile, "runtime.asyncPreempt", start_line), self.late - less)
            self.assert_sampled_at_late(profile)

    def test_an_address_with_no_stack_was_written_one_less(self):
        profile = self.profile()
        profile.sample(self.late - 1, self.runtime_frame(profile, "runtime._System"))
        self.assert_sampled_at_late(profile)

    def test_lost_samples_are_reported(self):
        profile = self.profile()
        profile.name(0x100, "runtime/pprof.lostProfileEvent")
        profile.sample(0x100, count=77)
        self.save(profile.proto())
        self.assertEqual(self.events(), [("cpu-clock", 3, 3 * PERIOD)])
        self.assertEqual(self.json("report")["lost_samples"], 77)


class Binaries(ProfileTest):
    def test_a_rebuilt_binary_gives_no_members(self):
        forms = ((self.profile().proto(), "its build id is not"),
                 (self.profile(build_id="", began=time.time_ns()).proto(), "written after it ran"),
                 (self.profile(build_id="Go/own/id", began=time.time_ns()).proto(), "written after it ran"),
                 (self.profile().gperftools(), "another inode"))
        self.program.rename(self.folder / "kept")
        self.tallies("-DREORDERED")
        for data, cause in forms:
            self.save(data)
            self.assert_problem("changed-binary", cause)
            self.assertEqual(self.outcome("--binary", "kept"), SEEN)

    def test_a_program_that_is_not_go_lacks_the_profiles_lines(self):
        profile = self.profile(build_id="")
        profile.name(self.late, "main.walk")
        self.save(profile.proto())
        self.assert_problem("changed-binary", "line 12, in main.walk, is not where", "--symfs", ".")

    def test_a_binary_that_is_elsewhere(self):
        self.save(self.profile(path="/gone/program").proto())
        self.assert_problem("no-binary", "/gone/program was not found")
        self.assertEqual(self.outcome("--symfs", "."), SEEN)
        kept = self.folder / "debug" / self.build_id_path(self.program)
        kept.parent.mkdir(parents=True)
        shutil.copy(self.program, kept)
        self.assertEqual(self.outcome("--debug-dir", "debug"), SEEN)

    def test_a_profile_with_no_mappings_takes_the_named_binary(self):
        profile = self.profile(self.tallies("-no-pie"))
        profile.mappings.clear()
        self.save(profile.proto())
        self.assertEqual(self.counts("dso"), {"[unknown]": 3})
        self.assertEqual(self.outcome("--binary", "program"), SEEN)


class Refusals(ProfileTest):
    def assert_refused(self, data, pattern, **options):
        self.save(data)
        self.assertRegex(self.complaint(**options), "perf.data.* " + pattern)

    def test_profiles_of_other_kinds(self):
        for kind, types in (("heap", (("alloc_objects", "count"), ("inuse_space", "bytes"))),
                            ("mutex or block", (("contentions", "count"), ("delay", "nanoseconds"))),
                            ("goroutine", (("goroutine", "count"),)),
                            ("wall", (("samples", "count"), ("wall", "nanoseconds")))):
            self.assert_refused(self.profile(types=types).gzipped(), f"a {kind} profile.*Give -i a CPU profile")
        self.assert_refused(b"heap profile: 1: 8 [2: 16] @ heap/1048576\n", "a heap profile")
        self.assert_refused(b"goroutine profile: total 4\n", "a goroutine profile")

    def test_dtprofs_own_export_has_no_addresses(self):
        self.save(self.profile().proto())
        self.dtprof("report", "--pprof", "types.pb.gz")
        self.assert_refused((self.folder / "types.pb.gz").read_bytes(), "no addresses.*that it was made from")

    def test_a_difference_of_profiles(self):
        profile = self.profile()
        profile.sample(self.late, count=-1)
        self.assert_refused(profile.proto(), "negative.*dtprof diff")

    def test_no_samples(self):
        self.save(Profile().gzipped())
        self.assertIn("perf.data: there are no samples", self.complaint())

    def test_another_file_in_gzip(self):
        self.assert_refused(gzip.compress(b"PERFILE2"), "no pprof profile.*gunzip")

    def test_a_bomb_meets_the_limit_whatever_size_it_claims(self):
        packer = gzip.zlib.compressobj(wbits=-15)
        megabyte = packer.compress(bytes(1 << 20)) + packer.flush(gzip.zlib.Z_FULL_FLUSH)
        bomb = gzip.compress(b"")[:10] + megabyte * 2000 + packer.flush() + bytes(4)
        self.assert_refused(bomb + struct.pack("<I", 2000 << 20), "over 512 MB", **self.limited(100))
        self.assert_refused(bomb + struct.pack("<I", 1 << 20), "damaged", **self.limited(100))

    def test_a_cut_file_is_used_as_far_as_it_can_be(self):
        profile = self.profile()
        profile.sample(self.late + 1)
        self.assert_refused(profile.gzipped()[:-20], "cut short.*Copy it again")
        self.assert_refused(profile.gzipped() * 2, "damaged")
        self.assert_refused(profile.proto()[:-40], "cut short.*Copy it again")
        damaged_sample = pprofdata.field(2, pprofdata.field(2, 9) + b"\xff")
        for data, samples in ((profile.proto()[:-1], 4), (profile.proto() + damaged_sample, 4),
                              (profile.gperftools()[:-1], 4), (profile.gperftools()[:80], 3)):
            self.save(data)
            self.assertEqual(self.events()[0][1], samples)
            self.assertIn("perf.data was cut short", self.complaint(status=0))


if __name__ == "__main__":
    support.main()
