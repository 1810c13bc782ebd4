"""Numbers that have no source, in a paper that may be filed with them shown as unchecked."""

from findings.document.draft import Draft
from findings.manuscript.mentions import Mention
from findings.record.nodes import Inlines, plain
from findings.record.words import listed

_MOST_NAMED = 6


def note_gaps(draft: Draft, unbound: list[Mention], words: Inlines, where: str = "") -> None:
    """One note for those of a sentence, a row or a paragraph."""
    if not unbound:
        return
    texts = [mention.printed.text for mention in unbound]
    named = listed(texts[:_MOST_NAMED] + ([f"{len(texts) - _MOST_NAMED} more"] if texts[_MOST_NAMED:] else []))
    message = f"{named}{where} {'have' if texts[1:] else 'has'} no source"
    hint = f"`findings bind {draft.verdicts.evidence.number}` looks for one."
    draft.problems.extend([note := unbound[0].range.problem("unchecked-number", message, hint, "note")])
    draft.gaps[note] = plain(words).strip()
