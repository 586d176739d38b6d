"""--help, the man pages and the bash completion agree with each other."""
import pathlib
import re
import subprocess

from support import DTPROF, CommandTest, main, needs

TOP = pathlib.Path(__file__).resolve().parents[2]
LONG_OPTION = r"(?<![\w-])--[a-z][a-z0-9-]*"


def page(name):
    """A man page's source, without the escapes for fonts and signs."""
    text = re.sub(r"\\f[BIRP]|\\[&%:c]", "", (TOP / "man" / name).read_text())
    return text.replace("\\-", "-").replace("\\(aq", "'").replace("\\ ", " ").replace("\\e\n", "")


def described_options(name):
    """The long options that head a paragraph of the page."""
    return set(re.findall(LONG_OPTION, " ".join(re.findall(r"^\.T[PQ].*\n(.*)", page(name), re.M))))


class Manual(CommandTest):
    def setUp(self):
        super().setUp()
        listed = self.dtprof("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        self.commands = [line.split()[0] for line in listed.splitlines()]
        self.helps = {command: self.dtprof(command, "--help").stdout for command in self.commands}

    def options(self, command):
        """long form -> short form, which may be empty"""
        return {long: short for short, long in re.findall(r"^  (?:(-.),|   ) (--[\w-]+)", self.helps[command], re.M)}

    def complete(self, line):
        """What Tab offers at the end of the line."""
        words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
        script = 'source "$1"; program=$2; shift 2; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); ' \
                 '_dtprof "$program"; printf "%s\\n" "${COMPREPLY[@]}"'
        return sorted(self.tool("bash", "-c", script, "bash", TOP / "src/cli/dtprof.bash", DTPROF, *words).split())

    def test_each_command_has_a_page_with_examples(self):
        for command in self.commands:
            with self.subTest(command):
                self.assertIn("\nExamples:\n", self.helps[command])
                self.assertRegex(page(f"dtprof-{command}.1"), r"\n\.SH \"?EXAMPLE")
                self.assertIn(f"dtprof-{command}", page("dtprof.1"))

    def test_pages_describe_the_options_of_help(self):
        common = described_options("dtprof.1")
        for command in self.commands:
            with self.subTest(command):
                own = described_options(f"dtprof-{command}.1")
                self.assertEqual(set(self.options(command)) - own - common, set(), "not in the manual")
                self.assertEqual(own - set(self.options(command)) - {"--help"}, set(), "not in --help")
        everywhere = {option for command in self.commands for option in self.options(command)}
        self.assertEqual(common - everywhere - {"--help", "--version"}, set())

    def test_examples_use_options_that_exist(self):
        texts = [page(path.name) for path in (TOP / "man").glob("*.[1-8]")] + list(self.helps.values())
        examples = re.findall(rf"^(?:\.B)?[ $#\t]*dtprof ({'|'.join(self.commands)}) (.*)", "\n".join(texts), re.M)
        self.assertGreater(len(examples), len(self.commands))
        for command, rest in examples:
            options = self.options(command)
            for word in re.findall(rf"{LONG_OPTION}|(?<!\S)-[a-zA-Z]", re.split(r"(?:^| )(?:--|\||&&) ", rest)[0]):
                self.assertIn(word, [*options, *options.values(), "--help"], f"dtprof {command} {rest}")

    @needs("groff")
    def test_pages_format_without_warnings(self):
        for path in (TOP / "man").glob("*.[1-8]"):
            done = subprocess.run(["groff", "-man", "-t", "-Tutf8", "-ww", "-z", path], capture_output=True, text=True)
            self.assertEqual(done.stderr, "")

    def test_completion_offers_commands_and_options(self):
        self.assertEqual(self.complete("dtprof "), sorted(self.commands))
        self.assertEqual(self.complete("dtprof rep"), ["report"])
        for command in self.commands:
            self.assertEqual(self.complete(f"dtprof {command} --"), sorted({*self.options(command), "--help"}))

    def test_completion_offers_values(self):
        (self.folder / "one.data").touch()
        (self.folder / "other").mkdir()
        for line, expected in {
            "dtprof report --skid=": ["auto", "none", "previous"],
            "dtprof report --skid=n": ["none"],
            "dtprof report --color a": ["always", "auto"],
            "dtprof report -s type,s": ["type,snoop", "type,srcline", "type,sym", "type,symoff"],
            "dtprof report --sort=tl": ["tlb"],
            "dtprof report -i o": ["one.data", "other"],
            "dtprof report --symfs o": ["other"],
            "dtprof report --pid ": [],
            "dtprof resolve on": ["one.data"],
            "dtprof cache ": ["clear", "prune", "stats", "verify"],
            "dtprof record -o one.data --sim": ["--simulate"],
            "dtprof record -- cat on": ["one.data"],
            "dtprof record cat --sim": [],
            "dtprof nonsense ": [],
        }.items():
            self.assertEqual(self.complete(line), expected, line)
        self.assertIn("mkdir", self.complete("dtprof record -- mkdi"))


if __name__ == "__main__":
    main()
