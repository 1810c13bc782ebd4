"""A LaTeX paper, with the files that it reads, as a manuscript."""

from findings.base.problems import MistakeError, Problem, refusal
from findings.base.snapshot import Snapshot
from findings.manuscript.latex.blocks import BlockSetter
from findings.manuscript.latex.expansion import Expansion
from findings.manuscript.latex.files import TexFiles
from findings.manuscript.latex.tokens import Tokens
from findings.manuscript.latex.tree import nested
from findings.manuscript.model import Manuscript


def read(snapshot: Snapshot, path: str) -> Manuscript:
    """`path` is from the snapshot's root. What spoils only part of the paper is among its problems, not raised."""
    problems: list[Problem] = []
    files = TexFiles(snapshot, path, problems)
    try:
        tokens = Expansion(files, problems).of_main(path)
    except MistakeError as mistake:
        raise refusal(path, mistake.message, mistake.hint, code="unreadable-file") from None
    preamble, body = _parted(tokens, problems)
    manuscript = Manuscript(files.sources, [])
    setter = BlockSetter(manuscript)
    setter.preamble(nested(preamble, []))
    setter.body(nested(body, problems))
    manuscript.problems += dict.fromkeys(problems)
    return manuscript


def _parted(tokens: Tokens, problems: list[Problem]) -> tuple[Tokens, Tokens]:
    """The preamble and the body. A file with no class is a part of a paper, and all body."""
    ends = {token.kind: at for at, token in reversed(list(enumerate(tokens))) if token.value == "document"}
    if "begin" in ends:
        return tokens[: ends["begin"]], tokens[ends["begin"] + 1 : ends.get("end")]
    if opening := next((token for token in tokens if token.is_command("documentclass")), None):
        problems.append(opening.problem("the paper has no \\begin{document}", "Name the paper's main file."))
        return tokens, ()
    return (), tokens
