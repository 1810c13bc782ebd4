"""Find each person's files in a WESAD download, unpacked or not."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..errors import InputError
from ..files import File, ZipMember, open_bytes

WHERE_TO_GET_IT = (
    "Download WESAD.zip (2.2 GB) from its authors at https://ubi29.informatik.uni-siegen.de/usi/data_wesad.html\n"
    "  and put it, or the folder it unpacks to, at this path. They allow scientific, non-commercial use, with credit:\n"
    "  Schmidt, Reiss, Duerichen, Marberger and Van Laerhoven (2018), doi:10.1145/3242969.3242985."
)
KINDS = ("quest.csv", "respiban.txt")
FILE_NAME = re.compile(r"s(\d+)_(quest\.csv|respiban\.txt)")


class PersonFiles(NamedTuple):
    person: str
    questionnaire: File
    chest: File


def find_people(path: Path) -> list[PersonFiles]:
    """Everyone in the folder or zip at `path`, or failing that in `path`.zip or in a WESAD.zip inside it."""
    places = [path, Path(f"{path}.zip"), path / "WESAD.zip"]
    found = next(filter(None, map(_files_by_person, places)), None)
    if found is None:
        problem = "holds no SX_quest.csv or SX_respiban.txt" if path.exists() else "WESAD is not here"
        raise InputError(path, problem, WHERE_TO_GET_IT)
    people = sorted({number for number, _ in found})
    missing = [f"S{number}_{kind}" for number in people for kind in KINDS if (number, kind) not in found]
    if missing:
        raise InputError(path, f"the download lacks {', '.join(missing)}", WHERE_TO_GET_IT)
    return [PersonFiles(f"S{number}", *(found[number, kind] for kind in KINDS)) for number in people]


def _files_by_person(place: Path) -> dict[tuple[int, str], File]:
    found: dict[tuple[int, str], File] = {}
    for file in _list_files(place):
        if name := FILE_NAME.fullmatch(PurePosixPath(file.name).name.lower()):
            first = found.setdefault((int(name[1]), name[2]), file)
            if first != file:
                raise InputError(file, f"is a second copy of {first}", "Remove one, or point at one copy of WESAD.")
    return found


def _list_files(place: Path) -> list[File]:
    if place.is_dir():
        # Deep enough for WESAD/S2/ inside the folder that an unzipping program adds.
        return [file for depth in range(3) for file in sorted(place.glob("*/" * depth + "[Ss]*_*"))]
    if place.is_file():
        with open_bytes(place) as stream:
            if not zipfile.is_zipfile(stream):
                raise InputError(place, "is not a zip, or its download was cut short", WHERE_TO_GET_IT)
            with zipfile.ZipFile(stream) as archive:
                return [ZipMember(place, name) for name in archive.namelist()]
    return []
