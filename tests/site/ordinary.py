"""A site of forty findings in ordinary prose, made from a seed.

Each of these is in one finding alone: the word "anxiety" (F23), the number −0.21 (F8; F30 has 0.21 and F31 −0.213), the
chart label "Tarpaulin" (F5) and the term "ballast" (F14). F4 is retracted and F9 corrected, both after F12 quoted them;
F12 also quotes F2, which stands. F20 narrows F17 and often names it. F3 has a plan, and F6 a closed result.
"""

import random

SETTINGS = 'title = "Allotment trials"\ndescription = "Small experiments, and what came of them."\n'
SETTINGS += 'authors = ["The allotment group"]\nurl = "https://example.org/trials"\n'
GLOSSARY = """\
washout: {field: study design, definition: A pause between two treatments that lets the first wear off.}
ballast: {definition: Gravel that steadies a cold frame against gales., excludes: Any fixing to the ground.}
"""
FIELDS = ["Horticulture", "horticulture", "Soil science", "Soil Science", "Ecology", "Method"]
CHANGES = ["mulching", "early sowing", "deep watering", "netting", "pruning", "companion planting", "liming", "shading"]
CROPS = ["beans", "leeks", "squash", "currants", "potatoes"]
MEASURES = ["yield", "height", "germination", "leaf area", "root length", "sweetness"]
SENTENCES = [
    "An earlier season had hinted that {change} matters for {crop}, but nobody had kept records.",
    "We drew lots to decide which beds of {crop} were treated.",
    "The person who judged {measure} did not know how each bed had been handled.",
    "Rain fell on most days, and the lower beds stayed wet for longer.",
    "Slugs took a few seedlings, which we replaced from the same tray.",
    "Any analysis of so small a plot has to be read with care.",
    "Neighbours who grow {crop} on heavier ground report much the same.",
    "A late frost touched every bed alike, so we kept them all.",
    "The scales were checked against a known weight each morning.",
    "Whether {change} pays for its labour is another question.",
    "Pigeons were a nuisance until the hedge thickened.",
    "We left a [washout]{{term}} before the beds changed places.",
    "Annual weeds were hoed weekly and left on the surface.",
    "It would be worth repeating this in a dry year, with {measure} taken more often.",
]
LONG_TEXT = "rainwater_from_the_north_butt_filtered_through_sand_and_left_to_stand_overnight"
LONG_RULE = "run.germination.treated_beds.share - run.germination.untreated_beds.share >= 0.05"
DIARY = "The frames were opened at dawn and shut at dusk.\n\n" * 30
EFFECTS = {8: -0.21, 30: 0.21, 31: -0.213}
EXTRAS = {
    5: "```chart\nform: bars\ntitle: By cover\ndata: run.covers\n```\n\n"
    "```table\nrows: run.covers\ncolumns: [{label: Share, value: row / sum(run.covers.values())}]\n```",
    6: "```chart\nform: scatter\ndata: run.growers\nx: row.hours\nvalue: row.crop / row.hours\n```",
    7: f"The water was [{LONG_TEXT}]{{= run.water}}.",
    12: "Earlier trials gave [0.52]{= F2.run.effect}, [0.54]{= F4.run.effect} and [0.59]{= F9.run.effect}.",
    14: f"{DIARY}Each frame stood on [ballast]{{term}}.\n\n{DIARY}",
    20: "@F17 began this. Like F17 we used raised beds, unlike F17 we watered by hand, and F17 had more sun.",
    23: "Waiting for the harvest caused some anxiety, as it does in [12 percent]{from a survey} of growers.",
}
RESULTS = {
    3: {"germination": {"treated_beds": {"share": 0.81}, "untreated_beds": {"share": 0.72}}},
    5: {"covers": {"Tarpaulin": 3.5, "Straw": 4.25}},
    6: {"growers": {f"zqx{n}": {"hours": n + 2, "crop": n * n + 1, "wage": 70_707 + n} for n in range(5)}},
    7: {"water": LONG_TEXT},
}


def _add(lab, at, chance):
    number, change, crop = f"F{at}", CHANGES[at % len(CHANGES)], CROPS[at % len(CROPS)]
    words = {"change": change, "crop": crop, "measure": chance.choice(MEASURES)}
    effect, outcome = EFFECTS.get(at, (50 + at) / 100), ("held", "null", "mixed", "held", "inconclusive")[at % 5]
    said = f"The difference in {words['measure']} was [{str(effect).replace('-', '−')}]{{= run.effect}}."
    verb = {"held": "changes", "null": "does nothing for"}.get(outcome, "may change")
    title = f"{change.capitalize()} {verb} the {words['measure']} of {crop}"
    front = f"summary: {said}\nfields: [{FIELDS[at % len(FIELDS)]}]\noutcome: {outcome}\n"
    front += f"tier: {'D' if outcome == 'null' else chance.choice('BC')}\nrung: lead"
    front += f"\nbound: Any gain from {change} that would repay the work." * (outcome != "held")
    front += "\ntreats: [{finding: F17, as: narrowed, scope: raised beds}]" * (at == 20)
    front += "\nclosed: [run]" if at == 6 else "\nopen: [run]"
    prose = [sentence.format(**words) for sentence in chance.sample(SENTENCES, 7)]
    body = f"## Method\n\n{' '.join(prose[:4])}\n\n## Results\n\n{said} {' '.join(prose[4:])}\n\n{EXTRAS.get(at, '')}"
    result = {"effect": effect} | RESULTS.get(at, {})
    if at == 3:
        lab.plan(f"verdicts:\n  sprouts: {{label: More seeds sprout, rule: {LONG_RULE}}}", number=number)
        assert lab.run(result, number=number).code == 0
        lab.paper(body, front, number, title)
    else:
        lab.study(result, body, front, number, title)
    lab.ok("file", number)


def make_up_to_forty(lab):
    """Surround a test's own studies with ordinary findings."""
    lab.write("studies/glossary.yaml", GLOSSARY)
    chance = random.Random(40)
    for at in range(101, 141 - len(list(lab.root.glob("studies/F*")))):
        _add(lab, at, chance)


def fill_forty(lab):
    lab.write("findings.toml", SETTINGS)
    lab.write("studies/glossary.yaml", GLOSSARY)
    chance = random.Random(40)
    for at in range(1, 41):
        _add(lab, at, chance)
    lab.ok("correct", "F4", "--type", "retraction", "--reason", "The scales were faulty.")
    lab.edit("studies/F9/paper.md", "## Method", "## What we did")
    lab.ok("correct", "F9", "--type", "wording", "--reason", "A plainer heading.")
    lab.ok("build")
