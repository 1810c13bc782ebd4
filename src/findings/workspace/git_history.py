"""Holding today's log to the logs that git has kept.

- Every line that any commit of the publishing branch held is still there.
- Those logs are prefixes of today's. A branch that was merged in has its lines kept but moved, so at a merge this
  is asked of one parent only.
"""

from findings.base.lfs import pointed_at
from findings.base.problems import Problems
from findings.ledger import log as logs
from findings.ledger.log import Log
from findings.workspace.git import LOG, Repository


def check_history(repository: Repository, branch: str, today: Log, problems: Problems) -> int:
    """Report any rewriting, and return how many commits were compared. Of a log in Git LFS, git has no lines."""
    heads = list(filter(None, [repository.commit("HEAD"), repository.commit("MERGE_HEAD")]))
    compared, in_lfs = set[str](), set[str]()
    for tip in repository.publishing_tips(branch) or heads[:1]:
        # A merge that is not committed yet may have moved the lines of HEAD, and of nothing older.
        starts = heads if heads[:1] == [tip] else [repository.ask("merge-base", tip, *heads)]
        commits: dict[str, str] = {}
        histories = [_history(repository, start, commits) for start in starts if start]
        is_prefix, kept = dict[str, bool](), set(today)
        for (commit, log), data in zip(commits.items(), repository.contents(commits.items()), strict=True):
            if pointed_at(data):
                in_lfs.add(commit)
            hashes = [] if today.data.startswith(data) else logs.hashes_in(data)
            is_prefix[commit] = logs.has_conflict(data) or today.starts_with(hashes)
            if lost := len(set(hashes) - kept):
                _rewritten(
                    problems, f"commit {commit[:12]} holds {lost} of its lines that today's log lacks", commit, log
                )
                return 0
        moved = [_first_moved(history, is_prefix) for history in histories]
        if moved and all(moved):
            _rewritten(
                problems, f"the log of commit {moved[0][:12]} is not the start of today's", moved[0], commits[moved[0]]
            )
        compared |= commits.keys()
    return len(compared - in_lfs)


def _history(repository: Repository, start: str, places: dict[str, str]) -> dict[str, list[str]]:
    """As `log_commits`, through every move of the workspace's folder. `places` gains where each commit has the log."""
    history, log, oldest = dict[str, list[str]](), LOG, ""
    while start and log:
        if commits := repository.log_commits(start, log=log):
            history |= ({oldest: [next(iter(commits))]} if oldest else {}) | commits
            places |= dict.fromkeys(commits, log)
            start = repository.commit(f"{(oldest := next(reversed(commits)))}^")
        elif log != LOG:
            break
        log = start and repository.former_log(start, oldest)
    return history


def _first_moved(history: dict[str, list[str]], is_prefix: dict[str, bool]) -> str:
    """The commit at which every way back meets a log that is not a prefix, or nothing."""
    moved: dict[str, str] = {}
    for commit, parents in reversed(history.items()):
        behind = [moved[parent] for parent in parents]
        moved[commit] = commit if not is_prefix[commit] else behind[0] if behind and all(behind) else ""
    return moved[next(iter(history))] if history else ""


def _rewritten(problems: Problems, what: str, commit: str, log: str) -> None:
    hint = f"See it with `git show {commit[:12]}:./{log}`. After a git merge, run `findings merge`."
    problems.error(LOG, f"history was rewritten: {what}", hint)


def unmerged_lines(repository: Repository, branch: str, today: Log) -> int:
    """How many lines the publishing branch has, here or as last fetched, that today's log lacks."""
    published = (logs.hashes_in(repository.file(tip, LOG)) for tip in repository.publishing_tips(branch))
    return len(set().union(*published) - set(today))
