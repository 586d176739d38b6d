"""What every end-to-end test needs: a scratch folder with its own cache, a compiler and dtprof."""
import json
import os
import pathlib
import resource
import shutil
import subprocess
import sys
import tempfile
import unittest

DTPROF = os.path.abspath(os.environ.get("DTPROF", "build/dtprof"))
PROGRAMS = pathlib.Path(__file__).resolve().parent.parent / "programs"
AUTOMAKE_SKIP = 77


def needs(*tools):
    """Skips a test, visibly, where a tool is not installed."""
    missing = [tool for tool in tools if not shutil.which(tool)]
    return unittest.skipIf(missing, "needs " + ", ".join(missing))


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="dtprof-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name).resolve()
        self.env = dict(os.environ, HOME=str(self.folder), DTPROF_CACHE_DIR=str(self.folder / "cache"),
                        DEBUGINFOD_URLS="", LC_ALL="C.UTF-8")

    def tool(self, *command, **options):
        """Runs a tool in the scratch folder and returns its output."""
        return subprocess.run([str(word) for word in command], cwd=self.folder, check=True, text=True,
                              stdout=subprocess.PIPE, **options).stdout

    def compile(self, source, *flags, compiler="gcc", output="program"):
        """Builds a file of tests/programs, or any other path, with -O2 -g and then the flags."""
        self.tool(compiler, "-O2", "-g", "-pthread", PROGRAMS / source, *flags, "-o", output)
        return self.folder / output

    def dtprof(self, *arguments, status=0, env=None, **options):
        """Runs dtprof in the scratch folder, and checks its exit status."""
        options.setdefault("text", True)
        done = subprocess.run([DTPROF, *map(str, arguments)], cwd=self.folder, env={**self.env, **(env or {})},
                              capture_output=True, timeout=600, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def limited(self, megabytes):
        """Options for running under ulimit. A sanitizer's address space is too large for -v."""
        def set_limits():
            resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
            if not is_sanitized:
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        with open(DTPROF, "rb") as program:
            is_sanitized = b"san_init" in program.read()
        return {"preexec_fn": set_limits}

    def json(self, *arguments, **options):
        return json.loads(self.dtprof(*arguments, "--json", **options).stdout)


def main():
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(AUTOMAKE_SKIP if len(result.skipped) >= result.testsRun else 0)
