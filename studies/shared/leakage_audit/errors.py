"""The one error that means "mend your input" rather than "report a bug"."""


class InputError(Exception):
    """What is wrong, where, and how to mend it."""

    def __init__(self, source: object, problem: str, remedy: str, line: int | None = None) -> None:
        # Handing every argument to Exception lets the error be pickled back from a worker.
        super().__init__(str(source), problem, remedy, line)
        self.source, self.problem, self.remedy, self.line = str(source), problem, remedy, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: error: {self.problem}\n  {self.remedy}"
