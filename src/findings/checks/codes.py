"""The codes of problems that are met in reading, drawing, recording and verifying, and so need no rule to find them."""

from findings.base.problems import REFUSED
from findings.checks.rule import Coded

OF_FORM = [
    Coded("bad-span", ("error",), "A span is not well formed, or has not one number for each value.", "[0.97] {= run.auc}", "[0.97]{= run.auc}"),
    Coded("bad-expression", ("error",), "An [expression](expressions.md) cannot be read or evaluated.", "[0.97]{= run.acu}", "[0.97]{= run.auc}"),
    Coded("bad-formula", ("error",), "A formula is not TeX that both the page and the PDF can set.", r"$\nosuch$", r"$\alpha$"),
    Coded("bad-citation", ("error",), "A citation is not well formed, or its work cannot be found or read.", "See [@nobody].", r"Ask \@nobody."),
    Coded("bad-reference", ("error",), "An id, footnote, claim, term or finding is missing, unused or given twice.", "See @sec-end.", "See @sec-end.\n\n## End"),
    Coded("bad-link", ("error",), "A link would not work for a reader, or is not safe.", "[Notes](notes.md)", "[Notes](https://example.org)"),
    Coded("bad-figure", ("error",), "A figure's file is missing or cannot be drawn, or the figure is not alone in its paragraph.", "![A](gone.png)", "No figure."),
    Coded("bad-block", ("error",), "A [chart or table](charts.md) cannot be drawn as its block asks.", "```chart\nform: bars\n```", "```chart\nform: bars\ndata: run.scores\n```"),
    Coded("unsupported-markup", ("error",), "Markup would be published as it is typed, or would lose part of its text.", "It was `r auc`.", "It was [0.97]{= run.auc}."),
    Coded("unclosed-comment", ("error",), "A comment never ends, so it would be published.", "Words. <!-- private", "Words. <!-- private -->"),
    Coded("control-character", ("error",), "The text holds a character that hides or reorders what a reader sees."),
    Coded("missing-glyph", ("error",), "No font of the PDF or of a chart has one of the characters."),
    Coded("invalid-yaml", ("error",), "Front matter, a block or a file is not YAML.", "summary: [Two] words\n---\nWords.", 'summary: "[Two] words"\n---\nWords.'),
    Coded("invalid-key", ("error",), "A key is unknown or missing, or its value is not allowed.", "sumary: Words.\n---\nWords.", "summary: Words.\n---\nWords."),
    Coded("lost-binding", ("error",), "An entry of `numbers.yaml` has lost its place in the manuscript, or could be in two places."),
    Coded("bad-silence", ("error",), "What is to be silenced is not the code of a note.", "<!-- findings: silence wrong-number -->", "<!-- findings: silence rounds-to-bar -->"),
]  # fmt: skip
OF_EVIDENCE = [
    Coded("unreadable-file", ("error",), "A file is missing, too large, or not UTF-8 text."),
    Coded("unreadable-result", ("error", "note"), "A [result file](results.md) cannot be read, or can be read in two ways. It is a note when a folder that holds it is recorded."),
    Coded("unchecked-number", ("note",), "A number of a [tracked manuscript](existing-paper.md), or of a paper with `unsourced: show`, has no source, so it is published as not checked."),
    Coded("not-the-best", ("note",), "In an [audit](audit.md), a cell is marked as the best of its line, and is not."),
    Coded("changed-number", ("error", "note"), "A number of the paper is changed or missing in a [co-author's copy](exports.md#a-copy-that-comes-back). One that is new there, or stands among other words, is a note."),
    Coded("stale-pdf", ("note", "error"), "The author's PDF of a tracked manuscript is missing, or lacks a checked number. It stops filing."),
    Coded("unreadable-rule", ("error", "note"), "A locked plan's rule, or as a note its forecast, cannot be evaluated."),
    Coded("changed-plan", ("error",), "A plan's file differs from what was locked."),
    Coded("changed-result", ("error",), "A result's file or folder, or the one that it was adopted from, differs from what was recorded."),
    Coded("stale-result", ("error", "note"), "An input changed after its run. It is a note once a version has used the result."),
    Coded("closed-evidence", ("note", "error"), "A [closed result](results.md#open-and-closed) is not here, so what rests on it is not checked. It stops filing."),
    Coded("code-not-stored", ("note",), "A file among a run's code is ignored by git, holds a secret or is data, so only its hash is recorded."),
    Coded("withdrawn-evidence", ("error",), "A number rests on a file that was withdrawn."),
    Coded("outdated-quote", ("note",), "A finding whose numbers are quoted has since been corrected or retracted."),
]  # fmt: skip
OF_THE_RECORD = [
    Coded("damaged-ledger", ("error",), "A file of the ledger is missing, or does not give its hash."),
    Coded("altered-site", ("error",), "A site's files are not those of its manifest or its ledger."),
    Coded(
        "rewritten-page",
        ("error",),
        "A host served a page with other bytes than were built. It may rewrite HTML, or the page was altered.",
    ),
    Coded(
        "not-fetched",
        ("error",),
        "A host did not hand over a file of a site, which is then neither verified nor altered.",
    ),
    Coded("contradicted", ("error",), "The ledger's evidence contradicts what a filed version or a run's record says."),
    Coded(
        "cannot-check",
        ("error",),
        "This release or installation lacks what it needs to check a version, or Git LFS has not fetched a file.",
    ),
    Coded(REFUSED, ("error", "note"), "A command cannot do what was asked, or has a remark. This code is not printed."),
]
