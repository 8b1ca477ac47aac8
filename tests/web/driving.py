"""Starting a server, and using its page as a person would."""

import re
import signal
import subprocess
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import psutil
from commands import AMPLIA

# What sticks out of the window, or out of a box that scrolls or clips. Editors scroll by design.
CUT_OFF = """() => [...document.querySelectorAll('body *')].filter(each => {
    if (!each.checkVisibility() || each.closest('.editor, .unseen, .skip, svg, select, input'))
        return false;
    const box = each.getBoundingClientRect();
    const clips = getComputedStyle(each).overflowX !== 'visible';
    return box.left < -1 || box.right > innerWidth + 1
        || clips && each.scrollWidth > each.clientWidth + 1;
}).map(each => each.outerHTML.slice(0, 100)).slice(0, 5)"""
# Text whose contrast with what lies behind it is below the 4.5 that WCAG asks for.
FAINT = """() => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const light = colour => channels(colour).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = each => channels(getComputedStyle(each).backgroundColor)[3] === 0
        ? behind(each.parentElement) : getComputedStyle(each).backgroundColor;
    return [...document.querySelectorAll('body :not(textarea)')].filter(each => {
        const hasText = [...each.childNodes].some(node => node.data?.trim());
        if (!hasText || !each.checkVisibility()) return false;
        const ratio = light(getComputedStyle(each).color) / light(behind(each));
        return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(each => each.outerHTML.slice(0, 100)).slice(0, 5);
}"""
# Words that a line's end divides, and any ! that it parts from its name.
BROKEN_WORDS = """() => [...document.querySelectorAll('main :is(th, td, dt, dd, p, label)')]
    .filter(each => each.checkVisibility() && !each.querySelector('p, select'))
    .flatMap(each => {
        const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT), letters = [];
        while (walker.nextNode()) {
            const node = walker.currentNode, range = document.createRange();
            for (let at = 0; at < node.length; at++) {
                range.setStart(node, at), range.setEnd(node, at + 1);
                letters.push([node.data[at], [...range.getClientRects()].at(-1), node]);
            }
        }
        const block = node => node.parentElement.closest('dd, dt, p, td, th, .cell > *, .formula');
        return letters.some(([letter, box, node], at) => {
            const [next, nextBox, nextNode] = letters[at + 1] ?? [];
            return /^[!\\p{L}_][\\p{L}_]$/u.test(letter + next) && box && nextBox
                && block(node) === block(nextNode) && nextBox.top >= box.bottom - 2;
        }) ? [each.innerText] : [];
    })"""
# Lets a test keep back the requests for a job, as a slow server would its replies.
HOLDING = """() => {
    const send = WebSocket.prototype.send;
    Object.assign(window, {sent: [], received: [], held: [], holding: null});
    const receive = ({data}) => received.push(JSON.parse(data));
    WebSocket.prototype.send = function (text) {
        const message = JSON.parse(text);
        sent.push(message);
        this.addEventListener('message', receive);
        if (holding && message.job === holding) held.push(() => send.call(this, text));
        else send.call(this, text);
    };
}"""


class Server:
    """`amplia serve` on this port, or on a free one."""

    def __init__(self, path=None, port=0, **options):
        self.path = path
        command = [*AMPLIA, "serve", *filter(None, [path]), "--port", str(port), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.address = self.process.stdout.readline().strip()
        self.port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", self.address)[1])

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def wait_until_idle(self):
        """Return once no worker uses the processor, and fail if that never happens."""
        for _ in range(100):
            with suppress(psutil.NoSuchProcess):
                before = [(each.pid, each.cpu_times()) for each in self.workers()]
                time.sleep(0.3)
                if before == [(each.pid, each.cpu_times()) for each in self.workers()]:
                    return
        raise AssertionError("a worker is still at work")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.process:
            self.process.send_signal(signal.SIGINT)


class Workbench:
    """A tab. Its controls are found by their labels and roles."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.base, self.queries = self.field("Knowledge base"), self.field("Queries")
        self.status = page.locator("footer").get_by_role("status")
        self.detail = page.get_by_role("region", name="Reason and proof")
        self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cell(self, query, system):
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(query)} in {system}:"))

    def settle(self, status="Up to date"):
        self.status.filter(has_text=status).wait_for()

    def ask(self, base, queries):
        self.base.fill(base)
        self.queries.fill(queries)
        self.settle()

    def hold(self, job=None):
        """From now on, record the jobs that are asked for, and keep back those of this name."""
        if self.page.evaluate("!window.sent"):
            self.page.evaluate(HOLDING)
        self.page.evaluate("job => holding = job", job)

    def release(self):
        self.page.evaluate("holding = null, held.splice(0).forEach(send => send())")

    def requests(self, job):
        """The inputs of each such job that was asked for since `hold`."""
        return [each["inputs"] for each in self.page.evaluate("sent") if each.get("job") == job]

    def open_cell(self, query, system):
        self.cell(query, system).click()
        self.settle()

    def view(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def example(self, name):
        self.field("Examples").select_option(name)
        self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.field("Open a base…").set_input_files(file)

    def download(self, name):
        """The name and the text of what this button, or this item of the menu, gives."""
        if not self.button(name).is_visible():
            self.page.get_by_text("Download", exact=True).click()
        with self.page.expect_download() as download:
            self.button(name).click()
        text = Path(download.value.path()).read_text(encoding="utf-8")
        return download.value.suggested_filename, text

    def lines(self, kind, editor="base"):
        """The numbers of the lines that have this class."""
        marked = self.page.locator(f"#{editor}-editor .backdrop .{kind}")
        return marked.evaluate_all("lines => lines.map(line => +line.dataset.line)")


def assert_agreement(cell, proof):
    """The text of a cell and that of its proof give the same verdict, bound and worth."""
    words, sentence = cell.split(), re.search(r"(follows|does not follow) in system .*", proof)[0]
    assert ("yes" in words) != ("no" in words)
    assert ("yes" in words) == sentence.startswith("follows")
    shown, proved = re.search(r"≥\s([\d./]+)", cell), re.search(r"bound of ([\d/]+)", sentence)
    assert (shown and Fraction(shown[1])) == (proved and Fraction(proved[1]))
    if "vacuous" in words:
        assert re.search("vacuous|inconsistent", proof)
        return
    assert "is vacuous" not in proof
    assert ("not guaranteed" in cell) == bool(re.search(r"on assumptions[.,]", sentence))
    assert ("bound is false" in cell) == ("the premises rule out" in sentence)
    assert bool(re.search(r"(?<!not )guaranteed", cell)) == ("is guaranteed" in sentence)
