"""What the words at the head of a finding mean. Its page, its PDF and the key on the index all say it from here."""

from dataclasses import dataclass

from findings.record.words import TIER_NAMES, Tier


@dataclass(frozen=True)
class WordScale:
    about: str
    words: dict[str, str]
    """Each word with its meaning, in order: standings from the worst."""


_TIERS: dict[Tier, str] = {
    "A": "fit to send for peer review",
    "B*": "a clear effect that has stood up to its controls",
    "B": "an effect was seen, with limits that matter",
    "C": "a working result, kept for the record",
    "D": "a fair test that found no effect",
    "E": "a flaw leaves the result in doubt",
}

SCALES: dict[str, WordScale] = {
    "Outcome": WordScale(
        "How the test came out. The authors choose the word; “held” is refused if the locked rules say otherwise.",
        {
            "held": "The results bore the claim out.",
            "null": "No effect was found, and the finding says what that rules out.",
            "inconclusive": "The results could not decide it.",
            "failed": "The results went against the claim.",
            "mixed": "Some parts held and others did not.",
            "pending": "The test is not finished.",
        },
    ),
    "Tier": WordScale(
        "How much weight the authors themselves put on the evidence. Nothing checks it.",
        {tier: f"{TIER_NAMES[tier].capitalize()}: {meaning}." for tier, meaning in _TIERS.items()},
    ),
    "Rung": WordScale(
        "How far the claim has climbed, in its authors’ view, from a first hint towards a law.",
        {
            "lead": "Worth following up, and not yet put to a planned test.",
            "hypothesis": "Stated in a locked plan, with a rule that can fail.",
            "thesis": "It has also beaten a named rival reading.",
            "conjecture": "Stated in general, past the cases tested.",
            "theorem": "Proved.",
            "law candidate": "Confirmed by independent studies.",
            "killed": "Off the ladder: a claim that fails its test leaves from whichever rung it had reached.",
        },
    ),
    "Standing": WordScale(
        "What has become of it since it was filed: the worst that a retraction or another finding says of it.",
        {
            "retracted": "Taken back as a whole. Do not rely on it.",
            "refuted": "A later finding reports that it is wrong.",
            "retracted in part": "A named claim, verdict or part was taken back; the rest stands.",
            "refuted in part": "A later finding reports that a named part is wrong.",
            "questioned": "A later finding gives a reason to doubt it.",
            "narrowed": "A later finding reports that it covers less than it claimed.",
            "superseded": "A later finding takes its place.",
            "extended": "A later finding carries it further.",
            "held": "A later finding tested it again and agreed.",
            "unchallenged": "No finding here has judged it, which is not the same as confirmed.",
        },
    ),
}
"""By the label that a page gives each."""
