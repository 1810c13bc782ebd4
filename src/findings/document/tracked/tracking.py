"""A tracked manuscript with what `numbers.yaml` says of its numbers."""

from collections.abc import Callable
from dataclasses import field
from typing import Literal

from findings.base.deferred import dataclass
from findings.base.problems import Fix
from findings.manuscript.anchored import Anchorage, Placement
from findings.manuscript.bindings import Binding, Given
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage


@dataclass
class Tracking:
    path: str
    manuscript: Manuscript
    mentions: dict[Passage, list[Mention]]
    """Names too."""
    numbers_file: str
    numbers_text: str
    anchorage: Anchorage
    placement: Placement
    can_rewrite: Callable[[Mention, str], bool]
    mends: dict[Mention, Fix] = field(default_factory=dict)

    @property
    def all_mentions(self) -> list[Mention]:
        return [mention for mentions in self.mentions.values() for mention in mentions]

    def quantities(self, passage: Passage) -> list[Mention]:
        """What the author says of a number counts for more than its look."""
        answers = self.placement.answers
        return [m for m in self.mentions[passage] if answers.get(m, "name" if m.is_name else "") != "name"]

    def binding(self, mention: Mention, given: Given) -> Binding | None:
        text, answer = mention.printed.text, self.placement.answers.get(mention, "")
        if answer.startswith("="):
            entry = f"{self.numbers_file}:{self.placement.lines[mention]}"
            return Binding("value", answer[1:].strip(), text, mention.range, [mention], entry=entry)
        meaning = answer.removeprefix("given ") or given.meaning(mention)
        kind: Literal["from", "given"] = "from" if answer.startswith("from ") else "given"
        return Binding(kind, meaning, text, mention.range, [mention]) if meaning else None
