import csv

from lab import REPOSITORY, SHARED, needs_shared
from leakage_audit.wesad.protocol import condition_blocks
from leakage_audit.wesad.questionnaire import read_questionnaire


@needs_shared
def test_the_window_counts_of_f423_are_those_of_the_real_questionnaires():
    with (REPOSITORY / "studies/F423/analysis/blocks.csv").open(newline="") as file:
        stored = {(row["person"], row["block"]): int(row["windows"]) for row in csv.DictReader(file)}
    answers = map(read_questionnaire, SHARED.glob("data/wesad/S*/S*_quest.csv"))
    assert stored == {(block.person, block.name): block.windows for own in answers for block in condition_blocks(own)}
    assert sum(stored.values()) == 2122
