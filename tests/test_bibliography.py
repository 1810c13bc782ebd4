import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findings.base.problems import FindingsError
from findings.document.bibliography import Bibliography
from findings.record.work import Work

SAMPLES = Path(__file__).parents[2] / "shared/samples/bib"


def work(fields, before=""):
    return Bibliography(f"{before}\n@article{{k,\n{fields}\n}}", "r.bib").work("k")


def test_an_entry_holds_only_what_may_be_published():
    fields = r"""Author = {M{\"u}ller, Klaus-Robert and others}, title = {{RNA} \& 5% of $\alpha$---\emph{again}},
        journal = j # " Letters", volume = 3, number = {2}, pages = {1 - 9}, year = 2020, month = jan,
        % note = {old},
        doi = {https://doi.org/10.1000/a\_b}, url = {https://x.org/~a/b--c%20d?e=1{\&}f},
        file = {/home/jane/a.pdf}, abstract = {Secret}, note = {Secret}"""
    assert work(fields, '@string{J = "Ecology"}') == Work(
        key="k",
        title="RNA & 5% of α—again",
        authors=["Müller, K.-R."],
        and_others=True,
        year="2020",
        venue="Ecology Letters, 3(2), 1–9",
        doi="10.1000/a_b",
        url="https://x.org/~a/b--c%20d?e=1&f",
    )


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("Gordon K. Smyth", "Smyth, G. K."),
        ("Austin, MP", "Austin, M. P."),
        ("Austin MP", "Austin, M. P."),
        ("Ludwig van Beethoven", "van Beethoven, L."),
        ("King, Jr., Martin Luther", "King, M. L., Jr."),
        (r"{\L}abaj, {\'E}mile", "Łabaj, É."),
        ("Sartre, J.-P.", "Sartre, J.-P."),
        ("{Food and Drug Administration}", "Food and Drug Administration"),
        ("R Core Team", "R Core Team"),
    ],
)
def test_names(typed, listed):
    assert work(f"author = {{{typed}}}").authors == [listed]


def test_biblatex_eprints_editors_and_cross_references():
    assert work("title={T}, date={2021-03-04}, journaltitle={J}") == Work("k", "T", year="2021", venue="J")
    eprint = work("title={T}, eprint={1910.00201}, archivePrefix={arXiv}")
    assert (eprint.venue, eprint.url) == ("arXiv:1910.00201", "https://arxiv.org/abs/1910.00201")
    assert work("title={T}, editor={Ann Lee}").authors == ["Lee, A. (ed.)"]
    assert work("title={T}, crossref={p}", "@book{p, title={B}, year=1999}") == Work("k", "T", year="1999", venue="B")


@pytest.mark.parametrize(
    ("field", "url"),
    [
        ("url = {javascript:alert(1)}", ""),
        ("url = {file:///home/jane/a.pdf}", ""),
        ("url = {http://a.org/x%0Ahttp://b.org}", "http://a.org/x"),
        ("url = {http://a.org/x y.pdf}", "http://a.org/x%20y.pdf"),
        (r"howpublished = {Online at \url{https://a.org/x_y}}", "https://a.org/x_y"),
    ],
)
def test_only_web_addresses_are_kept(field, url):
    assert work(f"title = {{T}}, {field}").url == url


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("@article{bad, title = {Unclosed,\n", "r.bib:2: error: the entry bad cannot be read"),
        ("@article{bad, title = {A}\n year = {2020}}", "r.bib:2: error: the entry bad "),
        ("@article{bad, title = {A}, title = {B}}", "two different title fields"),
        ("@article{bad, title = {A}, journal = nowhere}", "undefined name nowhere"),
        ("@string{a = a # a}\n@article{bad, title = a}", "undefined name a"),
        ("@article{bad, author = {A, B, C, D}}", "a name that cannot be read"),
        ("@article{bad, title = {A}}\n@article{bad, title = {B}}", "r.bib:3: error: bad is defined differently"),
    ],
)
def test_a_broken_entry_matters_only_when_cited(entry, expected):
    good = "@article{good, title = {T}}"
    bibliography = Bibliography(f"{good}\n{entry}\n{good}\n% @article{{gone, title = {{T}}}}", "r.bib")
    assert list(bibliography.keys()) == ["good", "bad"]
    assert bibliography.work("good").title == "T"
    with pytest.raises(FindingsError, match=expected):
        bibliography.work("bad")


@pytest.mark.parametrize(
    "title",
    [
        r"CO$_2$ per m$^{-3}$",
        r"CO${}_{2}$ per m\textsuperscript{-3}",
        r"CO\textsubscript{2} per m<sup>-3</sup>",
        "CO<sub>2</sub> per m⁻³",
    ],
)
def test_raised_and_lowered_digits_keep_their_place(title):
    assert work(f"title = {{{title}}}").title == "CO₂ per m⁻³"


def test_plain_entries_need_no_latex_decoder():
    script = """
import sys
from findings.document.bibliography import Bibliography
assert "bibtexparser" not in sys.modules
Bibliography("@book{k, title={{A} b}, author={C, D}, pages={1--2}}", "r.bib").work("k")
assert sys.modules["findings.document.bib_text"]._decoder.cache_info().misses == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(["author", "title", "url", "doi", "crossref"]),
    st.lists(st.sampled_from([*'{}\\"$%#,=@~ \nk', " and ", r"\frac", r"\href", r"\'", "@string{"])).map("".join),
)
def test_any_entry_decodes_or_is_refused(field, value):
    try:
        assert work(f"{field} = {{{value}}}").key == "k"
    except FindingsError as error:
        assert error.problems[0].path == "r.bib"


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample bibliographies are not beside the repository")
@pytest.mark.parametrize(("name", "count"), [("zotero.bib", 25), ("mendeley.bib", 40), ("google-scholar.bib", 174)])
def test_real_bibliographies_come_out_as_plain_text(name, count):
    bibliography = Bibliography((SAMPLES / name).read_text(encoding="utf-8"), name)
    works = list(map(bibliography.work, bibliography.keys()))
    assert len(works) == count
    for cited in works:
        assert cited.title
        assert re.fullmatch("[0-9]{4}", cited.year)
        assert not re.search(
            r"[{}\\]|--|USER|\bothers\b", " ".join([cited.title, cited.venue, cited.url, *cited.authors])
        )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"CO$_{\textrm{2}}$ and {H$_2$O}", "CO₂ and H₂O"),
        (r"$^{13}$C, PM$_{2.5}$, NO$_x$ and Ca$^{2+}$", "¹³C, PM₂.₅, NOx and Ca²⁺"),
        (r"$\mathrm{CO_2}$ at 5$^\circ$C, $2^n$ and \ensuremath{m^{-3}}", "CO₂ at 5°C, 2^n and m⁻³"),
        (r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} &lt; 5", "E. coli < 5"),
        (r"\enquote{A} {\it b} \mkbibemph{c} \noopsort{z}\textsc{d} M$_{\sun}$", "“A” b c d M☉"),
    ],
)
def test_tex_in_a_title(typed, meant):
    assert work(f"title = {{{typed}}}").title == meant


def test_a_journal_s_macro_is_spelled_out_and_an_unknown_one_is_refused():
    assert work(r"title = {T}, journal = {\apjl}").venue == "The Astrophysical Journal Letters"
    with pytest.raises(FindingsError, match=r"r\.bib:2: .*unknown command \\jmine"):
        work(r"title = {T}, journal = {\jmine}")


def test_names_by_their_parts():
    names = r"family=Berg, given=Jan, prefix=van den, useprefix=true and Wu, Bo and given=Al, family={M{\"u}ller, Inc}"
    assert work(f"title = {{T}}, author = {{{names}}}").authors == ["van den Berg, J.", "Wu, B.", "Müller, Inc, A."]


@pytest.mark.parametrize("typed", [r"8{\textless}857\_a{\textgreater}3", r"8$<$857\textunderscore a$>$3"])
def test_tex_in_a_doi(typed):
    assert work(f"title = {{T}}, doi = {{10.1002/{typed}}}").doi == "10.1002/8<857_a>3"
    with pytest.raises(FindingsError, match="TeX in its DOI"):
        work(r"title = {T}, doi = {10.1002/a\odd b}")
