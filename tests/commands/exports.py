"""`dtprof report --html` in a real browser, and `--pprof` in the real pprof."""
import html.parser
import os
import re
import subprocess

from members import MembersTest
from support import main, needs


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, **dict(attributes)})

    def handle_data(self, data):
        self.text += data


class Exports(MembersTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.record(period=10, get_next=50, set_sent=30, get_price=15, twice=5)

    def test_page_is_self_contained_and_its_links_lead_somewhere(self):
        self.assertEqual(self.dtprof("report", "--html", "page.html").stdout, "")
        page = Page((self.folder / "page.html").read_text())
        anchors = {"#" + element["id"] for element in page.elements if "id" in element}
        links = {element["href"] for element in page.elements if "href" in element}
        self.assertEqual(len(links), 5)
        self.assertLessEqual(links, anchors)
        self.assertFalse([element for element in page.elements if "src" in element or element["tag"] == "script"])
        self.assertRegex(page.text, r"members\.c:\d+ +set_sent\+0x0")

    @needs("chromium")
    def test_browser_draws_members_at_their_offsets(self):
        # The page allows no script, so a second page measures it from outside.
        self.dtprof("report", "--html", "page.html")
        (self.folder / "measure.html").write_text("""<iframe src=page.html width=1200 onload="
            const cell = this.contentDocument.querySelector('[title^=fd]');
            const box = cell.getBoundingClientRect(), bar = cell.parentNode.getBoundingClientRect();
            const bytes = pixels => Math.round(64 * pixels / bar.width);
            document.title = ['fd', bytes(box.left - bar.left), bytes(box.width)].join(' ')"></iframe>""")
        shown = self.tool("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                          "--disable-background-networking", "--disable-component-update", "--disable-sync",
                          "--allow-file-access-from-files", f"--user-data-dir={self.folder}/browser",
                          *(["--no-sandbox"] if os.geteuid() == 0 else []), "--dump-dom",
                          (self.folder / "measure.html").as_uri(), env=self.env, stderr=subprocess.DEVNULL, timeout=300)
        self.assertIn("<title>fd 8 4</title>", shown)

    @needs("go")
    def test_pprof_reads_and_merges_the_stacks(self):
        self.dtprof("report", "--pprof", "types.pb.gz")
        traces = self.tool("go", "tool", "pprof", "-traces", "types.pb.gz", "types.pb.gz", stderr=subprocess.STDOUT)
        self.assertIn("Type: cycles\n", traces)
        self.assertRegex(traces, r"600 +set_sent\n +struct conn\.stats\.sent\n +struct conn\n")
        self.assertRegex(traces, r"100 +twice\n +\(not-memory\)\n")
        self.assertEqual(sum(map(int, re.findall(r"(?m)^ +(\d+) ", traces))), 2000)


main()
