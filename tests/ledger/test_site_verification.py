"""A reader with the site, or its address, and nothing else."""

import json
import re
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest
from lab import REPOSITORY, Lab
from scenarios import reword, serving


def test_a_downloaded_site_needs_nothing_else(published, tmp_path):
    reader = Lab(shutil.move(published.site, tmp_path / "download"))
    shutil.rmtree(published.root)
    report = json.loads(reader.ok("verify", "--json").out)
    assert report["ok"]
    assert any("1 assertion and 3 verdicts of 1 version" in line for line in report["established"])
    assert report["checkpoint"].split() == reader.read("ledger/checkpoint").split()


def test_a_site_at_an_address(published):
    key = published.ok("sign").out.split()[-1]
    with serving(partial(SimpleHTTPRequestHandler, directory=published.root)) as url:
        for address in ("site/", "site/index.html#top"):
            assert "and the manifest" in published.ok("verify", f"{url}/{address}", "--key", key)
        assert "top address" in published("verify", f"{url}/site/F1/")
        published.edit("site/F1/results/result.json", "8", "9")
        (published.site / "F1/F1.pdf").unlink()
        said = published.refused("verify", f"{url}/site")
    assert "F1/results/result.json: error" in said
    assert "F1/F1.pdf: error" in said


def test_a_host_that_answers_every_address_with_a_page(published):
    class Handler(SimpleHTTPRequestHandler):
        def send_error(self, *_):
            self.path = "/index.html"
            self.do_GET()

    with serving(partial(Handler, directory=published.site)) as url:
        published.ok("verify", url)
        assert "not a site's manifest" in published("verify", f"{url}/elsewhere")


def test_a_manifest_cannot_name_a_file_outside_the_site(published):
    published.write("site/findings-manifest.txt", f"{'0' * 64}  ../findings.toml\n")
    assert "findings-manifest.txt:1: error" in published.refused("verify", "site")
    published.refused("build")
    assert (published.root / "findings.toml").exists()


def test_a_folder_that_is_no_site_does_not_pass_as_its_workspace(filed):
    filed.site.mkdir()
    assert "holds neither" in filed.refused("verify", "site")
    assert "no such folder" in filed.refused("verify", "nowhere")


def test_files_that_the_manifest_does_not_list(published):
    published.write("site/CNAME", "example.org")
    published.write("site/robots.txt", "")
    assert "robots.txt: note" in published.ok("verify", "site")
    published.write("site/F1/extra.html", "")
    assert "F1/extra.html: error" in published.refused("verify", "site")


def test_a_name_that_the_manifest_cannot_hold_is_refused(filed):
    filed.write("templates/assets/my logo.svg", "<svg/>")
    assert "my logo.svg" in filed.refused("build")


def test_numbers_in_maths_footnotes_and_lists_pass_the_check_of_the_page(filed):
    reword(filed, "- $s = [0.75]{= run.score}$[^a]\n\n[^a]: Of [12]{= run.n}.\n\n> [12]{= run.n} cases.\n\nIt scored")
    filed.ok("build")
    assert "The pages' numbers" in filed.ok("verify", "site")


@pytest.mark.skipif(not all(map(shutil.which, ("sh", "openssl", "sha256sum"))), reason="needs openssl and sha256sum")
def test_the_manuals_commands_check_a_site_without_this_program(published, tmp_path):
    section = (REPOSITORY / "docs/trust.md").read_text("utf-8").partition("## Check a site without findings")[2]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    key = published.ok("sign").out.split()[-1]

    def passes(key):
        words = ["sh", "-ec", re.sub("(?m)^KEY=.*", f"KEY={key}", script)]
        return subprocess.run(words, cwd=published.site, capture_output=True).returncode == 0

    assert "pkeyutl" in script
    assert passes(key)
    assert not passes(key[:-8] + "AAAAAAAA")
    for name, data in published.files("site").items():
        if name.endswith(("F1/index.html", "log.txt", "manifest.note")):
            published.write(f"site/{name}", data[:-20] + b"AAAA" + data[-16:])
            assert not passes(key)
            published.write(f"site/{name}", data)
