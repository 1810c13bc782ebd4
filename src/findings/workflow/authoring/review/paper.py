"""A working paper that was examined once, and that follows each choice without being read again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from findings.base.files import decode
from findings.base.problems import MistakeError, Problem
from findings.checks.codes import OF_FORM
from findings.manuscript.mentions import Mention
from findings.record.nodes import plain
from findings.workflow.authoring.answering import UNBOUND, answering_edit
from findings.workflow.authoring.examining import Examined, examine
from findings.workflow.authoring.rejections import Rejections
from findings.workflow.authoring.review.survey import Survey, is_mistake
from findings.workflow.authoring.saving import FileEdit, write_all
from findings.workflow.authoring.telling import Telling
from findings.workspace.folder import Study
from findings.workspace.ignoring import hide_from_git

_FORM_CODES = {code.name for code in OF_FORM}


@dataclass
class ReviewStep:
    edits: list[FileEdit]
    answers: dict[str, tuple[str, str]]
    """For each number that it answers, by its key, the answer before and after."""
    keys: list[str]

    @property
    def reversed(self) -> "ReviewStep":
        answers = {key: (after, before) for key, (before, after) in self.answers.items()}
        return ReviewStep([edit.reversed for edit in reversed(self.edits)], answers, self.keys)


class ReviewedPaper:
    def __init__(self, study: Study) -> None:
        self.study = study
        self._take(examine(study))
        self.rejections = Rejections(study, self.survey.keys)

    def _take(self, examined: Examined) -> None:
        self.survey = Survey(analysis := examined.readable())
        self.title = plain(analysis.document.title)
        self.blocks = self.survey.blocks()
        self._errors = examined.problems.errors
        at_numbers = {number.problem for number in self.survey.numbers.values() if number.state == "failing"}
        self.other_errors = [
            error
            for error in self._errors
            if is_mistake(error) and not any(error.message in problem for problem in at_numbers)
        ]

    def mention(self, key: str) -> Mention:
        if key not in self.survey.numbers:
            raise MistakeError("the paper no longer has this number in these words", "Look at it again.")
        return self.survey.mentions[key]

    def answering(self, answers: Mapping[str, str]) -> ReviewStep:
        analysis, by_mention = self.survey.analysis, {self.mention(key): said for key, said in answers.items()}
        earlier = analysis.tracking.placement.answers if analysis.tracking else {}
        if analysis.tracking and any(said == UNBOUND and m not in earlier for m, said in by_mention.items()):
            raise MistakeError("this number is declared in the front matter", "Change `given` in your editor.")
        both = {key: (earlier.get(self.mention(key), UNBOUND), said) for key, said in answers.items()}
        return ReviewStep([answering_edit(self.study, analysis, by_mention)], both, list(answers))

    def rejecting(self, key: str, expressions: list[str]) -> ReviewStep:
        """Whatever the number is said to be is taken back, too."""
        mention, rejections = self.mention(key), self.rejections
        step = self.answering({key: UNBOUND}) if self.survey.numbers[key].answer else ReviewStep([], {}, [key])
        if new := [each for each in expressions if each not in rejections.of.get(mention, ())]:
            text = rejections.extended(mention, new)
            if any(map(Telling(self.study, self.survey.analysis).warning, new)):
                hide_from_git(self.study.workspace.root / rejections.path)
            step.edits.append(FileEdit.of(self.study, rejections.path, rejections.text, text))
        return step

    def perform(self, step: ReviewStep, *, is_undoing: bool = False) -> None:
        """Nothing is written that could not be read again."""
        study, tracking = self.study, self.survey.analysis.tracking
        texts = {edit.shown: decode(edit.after or b"", edit.shown) for edit in step.edits}
        examined = examine(study, lambda _: texts[study.paper]) if study.paper in texts else None
        if examined and not is_undoing:
            _require_no_worse(self._errors, examined.problems.errors)
        rejected = texts.get(self.rejections.path, self.rejections.text)
        Rejections(study, (), rejected)
        write_all(step.edits)
        if examined:
            self._take(examined)
        elif tracking and step.answers:
            answers = {self.survey.mentions[key]: after for key, (_, after) in step.answers.items()}
            self.survey.hear(texts[tracking.numbers_file], answers)
        if examined or rejected != self.rejections.text:
            self.rejections = Rejections(study, self.survey.keys, rejected)


def _require_no_worse(before: list[Problem], after: list[Problem]) -> None:
    """A span can spoil the markup around it, or cite a work that is not there."""
    known = Counter(error.code for error in before)
    for code, count in Counter(error.code for error in after if error.code in _FORM_CODES).items():
        if count > known[code]:
            messages, own = {error.message for error in before}, [error for error in after if error.code == code]
            new = next((error for error in own if error.message not in messages), own[0])
            raise MistakeError(f"that would put an error into the paper: {new.message}", new.hint, code)
