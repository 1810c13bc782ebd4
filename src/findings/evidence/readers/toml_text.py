"""TOML."""

import re
from typing import Any

from findings.base.files import decode
from findings.base.problems import refusal
from findings.evidence.readers.limits import number_too_large, too_deep
from findings.evidence.readers.values import number, plain


def read_toml(data: bytes, shown: str) -> Any:
    import tomllib

    try:
        return plain(tomllib.loads(decode(data, shown), parse_float=lambda text: number(text.replace("_", ""))))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        hint = "Mend it there. A key may appear only once, and text needs straight quotes."
        raise refusal(shown, f"this is not valid TOML: {error}", hint, int(line[1]) if line else None) from None
    except ValueError:
        raise number_too_large() from None
    except RecursionError:
        raise too_deep() from None
