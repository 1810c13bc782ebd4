"""What the tests of Word and of Markdown ask of a manuscript."""

import json
from collections import defaultdict

from lab import SHARED

from findings.base.snapshot import Snapshot
from findings.manuscript.mentions import mentions_in
from findings.manuscript.model import Grid, pieces


def texts(manuscript):
    return [passage.text.value for passage in manuscript.passages()]


def mentions(manuscript):
    return [mention for passage in manuscript.passages() for mention in mentions_in(passage)]


def quantities(manuscript):
    return [mention.printed.text for mention in mentions(manuscript) if not mention.is_name]


def the(manuscript, text):
    (found,) = [mention for mention in mentions(manuscript) if mention.printed.text == text]
    return found


def grids(manuscript):
    return [block for block in manuscript.blocks if isinstance(block, Grid)]


def cells(grid):
    return [[cell.text.value for cell in row] for row in grid.rows]


def assert_well_formed(manuscript):
    """Marks nest in order, tables are rectangles, and each number's first digit leads back to that digit."""

    def check(marks, start, end):
        for piece in pieces(marks, start, end):
            if not isinstance(piece, tuple):
                assert start <= piece.start <= piece.end <= end
                check(piece.children, piece.start, piece.end)
                start = piece.end

    for passage in manuscript.passages():
        check(passage.marks, 0, len(passage.text.value))
    assert all(len(set(map(len, grid.rows))) <= 1 for grid in grids(manuscript))
    for mention in mentions(manuscript):
        source, start, _ = mention.digits_range.in_source()
        assert source.value[start] in (mention.printed.digits[0], "\\", "&", "{"), mention.passage.text.value


def shared_cases(*suffixes):
    cases = {
        path.parent: json.loads(path.read_text("utf-8"))["manuscript"]
        for path in SHARED.glob("manuscripts/*/case.json")
    }
    found = [(folder, Snapshot(folder / "repo"), path) for folder, path in cases.items() if path.endswith(suffixes)]
    assert found
    return found


def labels_missed(folder, manuscript):
    """The labelled quantities that are no mention at their place."""
    listed = defaultdict(int)
    for mention in mentions(manuscript):
        place = mention.digits_range
        listed[place.in_source()[0].shown, place.line, mention.printed.digits.replace(",", "")] += 1
    labels = map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines())
    return [
        label
        for label in labels
        if label["kind"] not in ("name", "unsure")
        and listed[label["file"], label["line"], label["digits"].replace(",", "")] < label["nth"]
    ]
