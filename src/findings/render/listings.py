"""The pages that span findings: index, glossary, search, feed and sitemap."""

import re
from collections import Counter
from typing import Any

from markupsafe import Markup

from findings.archive.catalogue import Card
from findings.archive.dossier import Dossier
from findings.base.deferred import dataclass
from findings.base.settings import Settings
from findings.record.document import Definition, Document
from findings.record.meanings import SCALES
from findings.record.nodes import Inlines
from findings.render.charts import chart_css
from findings.render.figures import Figures
from findings.render.own_fonts import font_css
from findings.render.search import index_batches
from findings.render.sections.pieces import slug
from findings.render.theme import Theme
from findings.render.writers.html import HtmlWriter

_FEED_ITEMS = 100
_NOT_IN_XML = re.compile(b"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass
class _Sense:
    term: Definition
    users: list[tuple[str, str]]
    """The findings that use it, with their standings."""


def _one_spelling(fields: list[str]) -> set[str]:
    """Fields that differ in case are one, spelled as most findings spell it."""
    return set({field.lower(): field for field, _ in Counter(fields).most_common()[::-1]}.values())


def _in_order(name: str, words: set[str]) -> list[str]:
    scale = list(SCALES[name.capitalize()].words) if name != "field" else []
    return sorted(words, key=lambda word: (scale.index(word) if word in scale else len(scale), word.lower()))


class Listings:
    def __init__(self, settings: Settings, theme: Theme, findings: list[tuple[Card, str]], *, draft: bool) -> None:
        """`findings` are cards with their standings."""
        self.settings = settings
        self.theme = theme
        self.findings = findings
        self.draft = draft
        self._writer = HtmlWriter(Dossier("", "", Document([])), Figures(), "")

    def _html(self, inlines: Inlines) -> Markup:
        return Markup(self._writer.inlines(inlines))

    def _render(self, name: str, root: str = "", **context: Any) -> bytes:
        return self.theme.render(name, site=self.settings, root=root, draft=self.draft, **context)

    def pages(self) -> dict[str, bytes]:
        cards = [card for card, _ in self.findings]
        filters: dict[str, set[str]] = {
            "field": _one_spelling([field for card in cards for field in card.fields]),
            "tier": {card.tier for card in cards if card.tier},
            "outcome": {card.outcome for card in cards if card.outcome},
            "standing": {standing for _, standing in self.findings},
        }
        choices = {name: _in_order(name, words) for name, words in filters.items() if words}
        titles = {card.number: card.title for card in cards}
        typeset = {card.number: {key: self._html(words) for key, words in card.typeset.items()} for card in cards}
        index = self._render(
            "index.html", findings=self.findings[::-1], typeset=typeset, filters=choices, scales=SCALES
        )
        pages = {
            "index.html": index,
            "glossary.html": self._render("glossary.html", terms=self._glossary(), titles=titles),
            "search.html": self._render("search.html", indexes=list(index_batches([card.number for card in cards]))),
            "assets/settings.css": self._settings_css().encode(),
        }
        return pages if self.draft else pages | self._for_machines(cards)

    def _settings_css(self) -> str:
        site = self.settings
        light = f":root{{--accent:{site.accent}}}\n"
        dark = f"@media screen and (prefers-color-scheme:dark){{:root{{--accent:{site.accent_dark}}}}}\n"
        return light + dark + font_css(site.font, self.theme.own_fonts) + chart_css()

    def _for_machines(self, cards: list[Card]) -> dict[str, bytes]:
        releases = sorted(
            ((release, card) for card in cards for release in card.releases), key=lambda pair: pair[0].time
        )
        base = f"{self.settings.url.rstrip('/')}/" if self.settings.url else ""
        files = {
            "feed.xml": self._render("feed.xml", base=base, releases=releases[::-1][:_FEED_ITEMS], first=cards[:1])
        }
        if base:
            files["sitemap.xml"] = self._render("sitemap.xml", base=base, cards=cards)
        return {name: _NOT_IN_XML.sub(b"", data) for name, data in files.items()}

    def _glossary(self) -> list[dict[str, Any]]:
        """Each term with its senses: a study may define a word in its own way."""
        terms: dict[str, list[_Sense]] = {}
        for card, standing in self.findings:
            for term in card.terms:
                senses = terms.setdefault(slug(term.name), [])
                if not (sense := next((sense for sense in senses if sense.term == term), None)):
                    senses.append(sense := _Sense(term, []))
                sense.users.append((card.number, standing))

        def shown(sense: _Sense) -> tuple[object, ...]:
            return sense.term.field, self._html(sense.term.definition), self._html(sense.term.excludes), sense.users

        return [
            {"id": f"term-{key}", "use": f"use-{key}", "name": senses[0].term.name, "senses": list(map(shown, senses))}
            for key, senses in sorted(terms.items())
        ]
