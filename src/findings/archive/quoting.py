"""Findings that quote the numbers of another which has since been corrected or retracted."""

from collections.abc import Iterator

from findings.archive.catalogue import card_of
from findings.base.problems import Problem
from findings.base.snapshot import remembered
from findings.ledger.store import Ledger


@remembered
def _quoting(ledger: Ledger) -> list[str]:
    filed = dict.fromkeys(ledger.entry(version).study for version in ledger.of_kind("version"))
    return [study for study in filed if study and card_of(ledger, study).quotes]


def outdated_quotes(ledger: Ledger) -> Iterator[tuple[set[str], Problem]]:
    """Each note, with the numbers of the two findings that it concerns."""
    for card in (card_of(ledger, study) for study in _quoting(ledger)):
        for study, entry in card.quotes.items():
            quoted = card_of(ledger, study)
            if not card.retracted and (latest := quoted.releases[-1]).entry != entry:
                what = "retracted" if quoted.retracted else "corrected"
                message = f"{card.number} quotes numbers of {quoted.number}, which was {what} on {latest.time[:10]}"
                hint = f"See whether they still hold, then run `findings correct {card.number}`."
                yield (
                    {card.number, quoted.number},
                    Problem(f"studies/{card.number}/paper.md", None, message, hint, "note", "outdated-quote"),
                )
