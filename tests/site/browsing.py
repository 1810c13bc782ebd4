"""What the site's tests share: a server, and readers of pages and PDFs."""

import hashlib
import json
import re
import shlex
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from axe_playwright_python.sync_playwright import Axe
from pypdf import PdfReader

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
OPEN_DATA = "document.querySelectorAll('details').forEach((details) => details.open = true)"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def violations(page, context=None, **options):
    found = Axe().run(page, context, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [(rule["id"], [node["html"][:120] for node in rule["nodes"][:3]]) for rule in found]


def rehash(page):
    page.get_by_role("button", name="Check the result files").click()
    return page.locator(".rehash li")


class Html(HTMLParser):
    """A page as a reader without JavaScript gets it."""

    def __init__(self, file):
        super().__init__()
        self.elements, self.text, self._open = [], "", False
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, "text": "", **dict(attributes)})
        self._open = True

    def handle_endtag(self, tag):
        self._open = False

    def handle_data(self, data):
        if self._open:
            self.elements[-1]["text"] += data
        if not self.cdata_elem:
            self.text += data.replace("\xa0", " ")

    def all(self, **wanted):
        return [element for element in self.elements if wanted.items() <= element.items()]

    def values(self, *names):
        return [element[name] for element in self.elements for name in names if name in element]

    def numbers(self):
        return [element["text"] for element in self.elements if element.get("class", "").startswith("num ")]


def pdf_pages(file):
    return [" ".join(page.extract_text().replace("\u200b", "").split()) for page in PdfReader(file).pages]


def pdf_text(file):
    return " ".join(pdf_pages(file))


def matches_when_made_again(folder):
    """Do as a finding's receipt says, in its folder."""
    receipt = json.loads((folder / "receipt.json").read_text())
    (pdf := folder / receipt["pdf"]["file"]).unlink(missing_ok=True)
    subprocess.run([sys.executable, *shlex.split(receipt["command"])[1:]], cwd=folder, check=True)
    return hashlib.sha256(pdf.read_bytes()).hexdigest() == receipt["pdf"]["sha256"]


def squeezed(text):
    """Without the spaces and hyphens that depend on where lines break."""
    return re.sub(r"[\s\xad-]", "", text)
