"""Find the recordings that a manifest names."""

import glob
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .e4 import read_e4
from .manifest import Group, Manifest, identity
from .signals import Recording, read_signal


@dataclass(frozen=True)
class Source:
    """Where one recording of one person lies."""

    person: str
    folder: Path
    name: str
    """Its path inside `folder`."""
    group: Group
    decimal: str

    @property
    def path(self) -> Path:
        return self.folder / self.name

    def fill(self, template: str) -> str:
        return template.replace("{person}", self.person).replace("{recording}", self.path.stem)

    def file(self, template: str) -> Path:
        return self.folder / self.fill(template)

    def read(self) -> Recording:
        eda, ppg = self.group.eda, self.group.ppg
        if eda and ppg:
            return Recording(
                read_signal(self.path, eda, self.decimal), read_signal(self.file(ppg.file), ppg, self.decimal)
            )
        return read_e4(self.path)


def find_sources(
    manifest: Manifest, manifest_path: Path, data: Path, most_people: int | None = None
) -> tuple[list[Source], list[dict[str, str]]]:
    """The recordings to read, and those that the manifest declares damaged."""
    folder = data / manifest.folder
    if not folder.is_dir():
        remedy = f"Put or link {manifest.title} there, or name the folder of datasets with --data."
        raise InputError(folder, "there is no such folder", remedy)
    reasons = {identity(name): reason for name, reason in manifest.damaged.items()}
    # One spelling for each person: s2 and S2 as two people would put one person on both sides of a split.
    spellings: dict[str, str] = {}
    sources, damaged, known = [], [], set()
    for group in manifest.recordings:
        for person in group.people:
            if spellings.setdefault(identity(person), person) != person:
                problem = f"{person} is also spelled {spellings[identity(person)]}"
                raise InputError(manifest_path, problem, "Spell each person one way.")
            pattern = group.pattern.replace("{person}", glob.escape(person))
            names = sorted(Path(name).as_posix() for name in glob.glob(pattern, root_dir=folder))  # noqa: PTH207
            if not names and identity(person) not in reasons:
                remedy = f"Mend the path in {manifest_path}, or list {person} under `damaged`."
                raise InputError(folder / pattern, "there is no such recording", remedy)
            for name in names or [pattern]:
                known |= {identity(person), identity(name)}
                if reason := reasons.get(identity(name)) or reasons.get(identity(person)):
                    damaged.append({"person": person, "recording": name, "reason": reason})
                else:
                    sources.append(Source(person, folder, name, group, manifest.decimal))
    if unknown := [name for name in manifest.damaged if identity(name) not in known]:
        problem = f"`damaged` lists {unknown[0]}, which is neither a person nor a recording"
        raise InputError(manifest_path, problem, "Name a person, or a recording by its path inside the folder.")
    chosen = list(dict.fromkeys(source.person for source in sources))[:most_people]
    return [source for source in sources if source.person in chosen], damaged
