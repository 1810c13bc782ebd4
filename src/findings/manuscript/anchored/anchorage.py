"""All that an entry can be anchored to. It is worked out once, however often `numbers.yaml` is read or changed."""

from collections import defaultdict

from findings.manuscript.anchored.grids import NamedGrid
from findings.manuscript.anchored.locating import Quotables
from findings.manuscript.anchored.sentences import sentences_of
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage, grids_in


class Anchorage:
    def __init__(self, manuscript: Manuscript, mentions: list[Mention]) -> None:
        """`mentions` are all of the manuscript's, names too."""
        by_passage: dict[Passage, list[Mention]] = defaultdict(list)
        for mention in sorted(mentions, key=lambda mention: mention.start):
            by_passage[mention.passage].append(mention)
        tables = grids_in([*manuscript.abstract, *manuscript.blocks])
        grids = [NamedGrid(grid, by_passage) for grid in tables if grid.rows and grid.rows[0]]
        cells = {cell for grid in grids for cell in grid.cells}
        prose = (passage for passage in manuscript.passages() if passage in by_passage and passage not in cells)
        sentences = (sentence for passage in prose for sentence in sentences_of(passage, by_passage[passage]))
        self.sentences = Quotables([sentence for sentence in sentences if sentence.mentions])
        self.grids = {grid.title: grid for grid in grids}
        self.titles = Quotables(list(self.grids))
