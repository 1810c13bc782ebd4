"""Which files of a recorded folder the author has git ignore."""

from pathlib import Path

from findings.study.folder import Folder
from findings.study.listings import top_of
from findings.study.origins import ELSEWHERE
from findings.workspace.ignoring import ignored_among


def ignored_keys(study_folder: Path, folder: Folder, keys: list[str]) -> set[str]:
    """Of these keys. For a folder outside the study, it is as git said when the folder was recorded."""
    if folder.output.path.startswith(ELSEWHERE) or not keys:
        return {key for key in keys if folder.listed[key].ignored}
    paths = {f"{top_of(folder.output.path)}/{folder.members[key].path}": key for key in keys}
    return {paths[path] for path in ignored_among(study_folder, paths)}
