"""findings.toml."""

import re
import tomllib
from functools import lru_cache
from typing import Annotated

from findings.base.files import SETTINGS_FILE
from findings.base.forms import Form, Several, WebAddress, validate
from findings.base.languages import has_decimal_comma
from findings.base.problems import refusal
from findings.base.schemas import Through
from findings.base.yaml import Loaded


def _matching(pattern: str, advice: str) -> Through:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return Through(check)


Colour = Annotated[str, _matching("#[0-9a-fA-F]{6}", 'write a colour as "#1f5c99"')]
Language = Annotated[str, _matching("[a-z]{2,3}(-[A-Z]{2})?", 'write a language as "en" or "pt-BR"')]
Family = Annotated[str, _matching("[A-Za-z0-9 -]+", 'write a font by its family\'s name, as "Noto Serif"')]
Picture = Annotated[str, _matching(r"(?i).+\.(svg|png|jpe?g)", "give the path of an SVG, PNG or JPEG file")]


class Settings(Form):
    title: str = "Findings"
    description: str = ""
    authors: Several[str] = []
    url: WebAddress | None = None
    """Where the site is published."""
    licence: str = ""
    contact: str = ""
    """An e-mail or web address to which readers report errors."""
    language: Language = "en"
    names: Several[str] = []
    """Names whose digits are no quantities, such as "S&P 500"."""
    branch: str = "main"
    """The git branch from which the site is published. Unset, and with no main, it is the repository's default."""
    timestamp_authority: WebAddress | None = None
    silence: Several[str] = []
    """The codes of notes that are not to be shown."""
    accent: Colour = "#1f5c99"
    accent_dark: Colour = "#8dbdf0"
    font: Family = ""
    """For body text, on pages and in the PDF. Its files may lie in fonts/."""
    logo: Picture = ""

    @property
    def decimal_comma(self) -> bool:
        return has_decimal_comma(self.language)

    @property
    def logo_asset(self) -> str:
        return self.logo and f"assets/logo.{self.logo.rpartition('.')[2].lower()}"


@lru_cache(maxsize=4)
def parse_settings(text: str) -> Settings:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        last = text.rstrip().count("\n") + 1
        hint = 'Write each setting as key = "value", with straight quotes.'
        raise refusal(SETTINGS_FILE, f"this is not valid TOML: {error}", hint, int(line[1]) if line else last) from None
    loaded = Loaded(SETTINGS_FILE, data)
    for number, written in enumerate(text.split("\n"), 1):
        loaded.places.setdefault((written.partition("=")[0].strip(" \t[]"),), (number, 0, 0))
    return validate(Settings, loaded)
