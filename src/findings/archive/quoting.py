"""Findings that quote the numbers of another which has since been corrected or retracted."""

from collections.abc import Iterator

from findings.archive.catalogue import Catalogue
from findings.base.cache import fingerprint, installation
from findings.base.problems import Problem
from findings.ledger.store import Ledger


def outdated_quotes(ledger: Ledger) -> Iterator[tuple[set[str], Problem]]:
    """Each note, with the numbers of the two findings that it concerns."""
    catalogue = Catalogue(ledger)
    key = fingerprint(installation(), ledger.of_kind("version"), ledger.of_kind("withdraw"))
    quoting = ledger.cache.remember(
        "quoting", key, lambda: [study for study, card in catalogue.cards.items() if card.quotes]
    )
    for card in map(catalogue.card, quoting):
        for study, entry in card.quotes.items():
            quoted = catalogue.card(study)
            if not card.retracted and (latest := quoted.releases[-1]).entry != entry:
                what = "retracted" if quoted.retracted else "corrected"
                message = f"{card.number} quotes numbers of {quoted.number}, which was {what} on {latest.time[:10]}"
                hint = f"See whether they still hold, then run `findings correct {card.number}`."
                yield (
                    {card.number, quoted.number},
                    Problem(f"studies/{card.number}/paper.md", None, message, hint, "note"),
                )
