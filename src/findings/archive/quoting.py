"""Findings that quote the numbers of another which has since been corrected, refuted or retracted."""

from collections.abc import Iterator

from findings.archive.catalogue import card_of, standing_of
from findings.base.deferred import dataclass
from findings.base.problems import Problem
from findings.base.snapshot import remembered
from findings.ledger.store import Ledger
from findings.record.document import Pin
from findings.record.words import listed


@dataclass
class QuotedVersion:
    number: str
    """As it is now."""
    version: int
    standing: str
    warning: str
    """What has become of it, if a reader of its numbers must know."""

    @property
    def is_grave(self) -> bool:
        return self.standing.startswith(("retracted", "refuted"))


def quoted_version(ledger: Ledger, pin: Pin, used: set[str]) -> QuotedVersion:
    """`used` names those of its results that are read."""
    card, standing = card_of(ledger, pin.study), standing_of(ledger, pin.study)
    version = next(release.version for release in card.releases if release.entry == pin.version)
    quoted, latest, said = QuotedVersion(card.number, version, standing, ""), card.releases[-1], []
    if card.retracted:
        said.append(f"{card.number} was retracted on {card.retracted}.")
    elif quoted.is_grave:
        said.append(f"{card.number} has been {standing}.")
    if latest.entry != pin.version and not card.retracted:
        said.append(f"{card.number} was corrected on {latest.time[:10]}, after its version {version} was quoted.")
        gone = [f"“{o.name}”" for o in pin.outputs if o.name in used and card.results.get(o.name) != o.sha256]
        if gone:
            said.append(f"It has since replaced the result{'s' * (len(gone) > 1)} {listed(gone)}.")
        elif used and not quoted.is_grave:
            said.append("The results that are quoted have not changed.")
    quoted.warning = " ".join(said)
    return quoted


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
