"""Turning a Markdown, Pandoc or Quarto draft into a study's files. Nothing of the draft is lost."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from findings.base.files import read_limited, read_text
from findings.base.forms import keys_of
from findings.base.patterns import lazy
from findings.base.problems import refusal
from findings.base.yaml import Loaded, front_matter
from findings.document.front import FrontMatter
from findings.manuscript.markdown.macros import definitions_in
from findings.manuscript.quarto.front import author_names

_FIGURE = lazy(r"(!\[(?:[^\[\]]|\[[^\]]*\])*\]\(<?)([^)>\s]+)")
_EMPTY_REFERENCES = lazy(r"^#+ (References|Bibliography)\b.*\s*(:::+ *\{#refs\}\s*:::+\s*)?(?=\Z|^#)", re.MULTILINE)
_RENAMED = {
    "author": "authors",
    "keywords": "fields",
    "categories": "fields",
    "subtitle": "summary",
    "description": "summary",
}


def bring_draft(path: Path, title: str) -> dict[str, bytes]:
    shown = str(path)
    text, files = read_text(path, shown), {}
    loaded, start, end = front_matter(text, shown, "") if text.lstrip().startswith("---") else (Loaded(shown), 0, 0)
    keys, body = loaded.data if isinstance(loaded.data, dict) else {}, text[end:].lstrip("\n")
    heading = re.match(r"# +(.+)\n*", body)
    if heading and "title" not in keys and (not re.search(r"^# ", body[1:], re.MULTILINE) or heading[1] == title):
        title, body = title or heading[1].strip(), body[heading.end() :]
    if not (title := title or keys.get("title", "")):
        raise refusal(shown, "the draft has no title", 'Give one: findings new "Its title" --from …', 1)
    if isinstance(abstract := keys.get("abstract"), str):
        body = f"## Abstract\n\n{abstract.strip()}\n\n{body}"
    included = keys.get("header-includes", [])
    preamble = "\n".join(map(str, included if isinstance(included, list) else [included]))
    body = "".join(f"{definition}\n\n" for definition in definitions_in(preamble)) + body
    body = _EMPTY_REFERENCES.sub("", body)
    named = keys.get("bibliography", "references.bib")
    bibliographies = [path.parent / str(name) for name in (named if isinstance(named, list) else [named])]
    if found := [read_text(file, str(file)) for file in bibliographies if file.suffix == ".bib" and file.is_file()]:
        files["references.bib"] = "\n".join(found).encode()

    def copy_figure(match: re.Match[str]) -> str:
        if not (file := path.parent / unquote(match[2])).is_file():
            return match[0]
        data, name = read_limited(file, str(file)), f"figures/{PurePosixPath(match[2]).name}"
        name = name if files.get(unquote(name), data) == data else name.replace("/", f"/{len(files)}-")
        files[unquote(name)] = data
        return match[1] + name

    front = _front_matter(title, keys, loaded, text[:end].split("\n")[:-2] if start else [])
    return files | {"paper.md": f"---\n{front}---\n\n{_FIGURE.sub(copy_figure, body)}".encode()}


def _front_matter(title: str, keys: dict[str, Any], loaded: Loaded, lines: list[str]) -> str:
    """Keys that a paper has are kept as written, others are renamed or turned into comments."""
    written, taken = [f"title: {json.dumps(title, ensure_ascii=False)}"], set(keys)
    starts = [loaded.line(key) - 1 for key in keys]
    for (key, value), first, last in zip(keys.items(), starts, [*starts[1:], len(lines)], strict=False):
        if key in ("title", "abstract"):
            continue
        if key in keys_of(FrontMatter) and key != "authors":
            written += lines[first:last]
        elif (name := _RENAMED.get(key, key)) in keys_of(FrontMatter) and (name == key or name not in taken):
            taken.add(name)
            names = author_names(value) if name == "authors" else value if isinstance(value, list) else [value]
            names = [each for each in names if isinstance(each, str)]
            written.append(f"{name}: {json.dumps(' '.join(names) if name == 'summary' else names, ensure_ascii=False)}")
            is_whole = names in (value, [value])
            written += [] if is_whole else [f"# {line}" for line in lines[first:last]]
        else:
            written += [f"# {line}" for line in lines[first:last]]
    return "".join(f"{line}\n" for line in written)
