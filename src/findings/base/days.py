"""Days as people write them."""

from datetime import UTC, date, datetime, timedelta

_SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def as_day(text: str) -> str:
    for spelling in _SPELLINGS:
        try:
            return datetime.strptime(text.strip().replace(",", ""), spelling).date().isoformat()
        except ValueError:
            continue
    raise ValueError(f"write {text!r} with the year first, as 2026-10-31, so that day and month cannot be mixed up")


def past_day(text: str) -> str:
    # It may already be tomorrow where the author is.
    if date.fromisoformat(day := as_day(text)) > datetime.now(UTC).date() + timedelta(1):
        raise ValueError(f"{text} has not come yet")
    return day
