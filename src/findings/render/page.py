"""A finding's page, and its record as JSON."""

import json
from typing import Any

from markupsafe import Markup, escape

from findings.archive.catalogue import tally
from findings.archive.dossier import Dossier
from findings.base.settings import Settings
from findings.base.stored import to_data
from findings.record import nodes
from findings.record.document import Assessment, Verdict
from findings.record.licences import licence_url
from findings.record.meanings import SCALES
from findings.record.nodes import plain
from findings.render.figures import Figures, author_pdf_file
from findings.render.sections.apparatus import apparatus
from findings.render.sections.citing import bibtex, cited_title, is_group
from findings.render.sections.claims import Front
from findings.render.sections.corrections import Fold
from findings.render.sections.folders import file_urls
from findings.render.sections.notices import reminder
from findings.render.sections.sources import page_url
from findings.render.sections.status import words_of
from findings.render.theme import Theme
from findings.render.tracing import traced_sources
from findings.render.writers.html import HtmlWriter


def finding_page(dossier: Dossier, figures: Figures, settings: Settings, theme: Theme, *, archived: bool) -> bytes:
    """An archived page stands in its version's own folder."""
    document, parts, root = dossier.document, apparatus(dossier, settings), "../../" if archived else "../"
    writer = HtmlWriter(dossier, figures, root)

    def html(inlines: nodes.Inlines) -> Markup:
        return Markup(writer.inlines(inlines))

    status = [(fact.label, html(fact.children)) for fact in parts.status]
    is_withdrawn = archived and dossier.filing and dossier.filing.pdf in dossier.withdrawals
    return theme.render(
        "finding.html",
        site=settings,
        root=root,
        draft=dossier.version is None,
        archived=archived,
        number=dossier.number,
        filing=dossier.filing,
        standing=dossier.standing,
        problems=dossier.problems,
        plain_title=plain(document.title),
        cited_title=cited_title(dossier),
        plain_summary=plain(document.summary),
        url=page_url(dossier, settings, versioned=archived),
        # A draft's errors may be ones that stop its PDF.
        has_pdf=not (is_withdrawn or dossier.problems),
        author_pdf=author_pdf_file(dossier.number) if author_pdf_file(dossier.number) in figures.files else "",
        is_tracked=bool(document.manuscript),
        has_numbers=parts.has_numbers,
        has_closed=any(dossier.is_closed(n.sources, n.expression) for n in dossier.every(nodes.Number)),
        authors=parts.authors,
        licence=document.licence,
        fields=document.fields,
        title=html(document.title),
        summary=html(document.summary),
        notices=[(notice.kind, html(notice.children)) for notice in parts.notices],
        reminder=(line := reminder(dossier)) and (line.kind, html(line.children)),
        status=Markup(
            theme.render("status.html", facts=status, scales=SCALES, current=words_of(dossier)).decode()
            if status
            else ""
        ),
        credit=html(parts.credit),
        opening=[(key, title, html(words)) for key, title, words in parts.opening],
        contents=[(h.id, plain(h.children)) for h in parts.body if isinstance(h, nodes.Heading) and h.level == 2],
        body=_body(writer, parts.text),
        footnotes=[Markup(writer.blocks(footnote)) for footnote in document.footnotes],
        sections=[(section.id, section.title, _folded(writer, section.blocks)) for section in parts.sections],
        bibtex=bibtex(dossier, settings),
        values=document.values,
        sources=traced_sources(dossier, root),
        linked_data=_linked_data(dossier, settings, parts.authors, archived=archived),
    )


def _body(writer: HtmlWriter, text: Front) -> Markup:
    before, abstract, evidence, after = map(writer.blocks, (text.before, text.abstract, text.evidence, text.after))
    evidence = evidence and f'<div class="evidence" data-pagefind-ignore>{evidence}</div>'
    if abstract:
        evidence = f'<div class="abstract{" brief" * text.is_brief}"><div>{abstract}</div>{evidence}</div>'
    return Markup("\n".join(filter(None, [before, evidence, after])))


def _folded(writer: HtmlWriter, blocks: nodes.Blocks) -> Markup:
    def html(block: nodes.Block) -> str:
        if not isinstance(block, Fold):
            return writer.blocks([block])
        return f"<details><summary>{escape(block.summary)}</summary>{writer.blocks(block.hidden)}</details>"

    return Markup("\n".join(map(html, blocks)))


def _linked_data(dossier: Dossier, settings: Settings, authors: list[str], *, archived: bool) -> dict[str, Any]:
    document, filing, licence = dossier.document, dossier.filing, dossier.document.licence
    data = {
        "@context": "https://schema.org",
        "@type": "ScholarlyArticle",
        "headline": plain(document.title),
        "abstract": plain(document.summary),
        "identifier": dossier.number,
        "author": [{"@type": "Organization" if is_group(name) else "Person", "name": name} for name in authors],
        "datePublished": filing and dossier.filings[0].time[:10],
        "dateModified": filing and filing.time[:10],
        "version": dossier.version,
        "keywords": document.fields,
        "license": licence and (licence_url(licence) or {"@type": "CreativeWork", "name": licence}),
        "url": page_url(dossier, settings, versioned=archived),
        "creativeWorkStatus": "Retracted" if dossier.standing == "retracted" else "Published" if filing else "Draft",
        "citation": [f"https://doi.org/{r.work.doi}" if r.work.doi else r.work.title for r in document.references],
    }
    return {key: value for key, value in data.items() if value}


def _claim_record(claim: nodes.Claim, said: Assessment | None) -> dict[str, Any]:
    own = {"outcome": said.outcome, "bound": plain(said.bound), "verdicts": said.verdicts} if said else {}
    return {"id": claim.id, "text": plain(claim.children), "basis": claim.basis} | own


def finding_record(dossier: Dossier) -> bytes:
    def is_gone(verdict: Verdict) -> bool:
        return any(dossier.is_withdrawn(part.value_sources + part.bar_sources) for part in verdict.comparisons)

    document = dossier.document
    record = {
        "finding": dossier.number,
        "study": dossier.study,
        "version": dossier.version,
        "title": plain(document.title),
        "summary": plain(document.summary),
        **{key: getattr(document, key) for key in ("authors", "fields", "tier", "rung", "outcome")},
        "standing": dossier.standing,
        "tally": tally(document.verdicts, dossier.retracted_parts),
        "found": dossier.found,
        "retracted": sorted(dossier.retracted_parts),
        "claims": [_claim_record(claim, document.assessments.get(claim.id)) for claim in dossier.claims],
        "numbers": [vars(n) for n in dossier.every(nodes.Number) if not dossier.is_withdrawn(n.sources, n.expression)],
        **{key: list(map(to_data, getattr(document, key))) for key in ("plans", "runs")},
        "verdicts": [
            to_data(verdict) | ({"comparisons": []} if is_gone(verdict) else {}) for verdict in document.verdicts
        ],
        "forecasts": [
            to_data(forecast) for forecast in document.forecasts if not dossier.is_withdrawn(forecast.sources)
        ],
        **dict(zip(("checked", "of"), dossier.coverage, strict=True)),
        "closed": sorted(dossier.closed),
        "open_files": {
            name: [vars(folder.open[key]) | {"url": f"../{url}"} for key, url in file_urls(dossier, name).items()]
            for name, folder in dossier.folders.items()
            if name in dossier.results
        },
        "versions": [to_data(filing) for filing in dossier.filings],
        "mentions": [vars(mention) for mention in dossier.mentions],
    }
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"
