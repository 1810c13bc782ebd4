"""findings.toml."""

import re
import tomllib
from typing import Annotated

from pydantic import AfterValidator

from findings.base.forms import Form, Several, WebAddress, validate
from findings.base.problems import refusal
from findings.base.yaml import Loaded

NAME = "findings.toml"


def _colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise ValueError('write a colour as "#1f5c99"')
    return text


def _language(text: str) -> str:
    if not re.fullmatch("[a-z]{2,3}(-[A-Z]{2})?", text):
        raise ValueError('write a language as "en" or "pt-BR"')
    return text


Colour = Annotated[str, AfterValidator(_colour)]


class Settings(Form):
    title: str = "Findings"
    description: str = ""
    authors: Several[str] = []
    url: WebAddress | None = None
    """Where the site is published."""
    licence: str = ""
    contact: str = ""
    """An e-mail or web address to which readers report errors."""
    language: Annotated[str, AfterValidator(_language)] = "en"
    branch: str = "main"
    """The git branch from which the site is published."""
    timestamp_authority: WebAddress | None = None
    accent: Colour = "#1f5c99"
    accent_dark: Colour = "#8dbdf0"


def parse_settings(text: str) -> Settings:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        hint = 'Write each setting as key = "value", with straight quotes.'
        raise refusal(NAME, f"this is not valid TOML: {error}", hint, int(line[1]) if line else None) from None
    loaded = Loaded(NAME, data)
    for number, written in enumerate(text.split("\n"), 1):
        loaded.places.setdefault((written.partition("=")[0].strip(" \t[]"),), (number, 0, 0))
    return validate(Settings, loaded)
