"""The bindings of a tracked manuscript follow their numbers through edits, and never move to another."""

import random
import re
from itertools import count

import pytest

from findings.base.problems import FindingsError
from findings.manuscript.anchored import Anchorage, extended, locating, place
from findings.manuscript.markdown.reader import read_native
from findings.manuscript.mentions import mentions_in
from findings.manuscript.text import Source


def read(body):
    manuscript = read_native(Source(f"---\ntitle: T\n---\n{body}\n", "paper.md")).manuscript
    return manuscript, [mention for passage in manuscript.passages() for mention in mentions_in(passage)]


def bind(body, answers, text=""):
    """Each answer is given by its number's digits."""
    manuscript, mentions = read(body)
    new = {mention: answers[mention.printed.digits] for mention in mentions if mention.printed.digits in answers}
    return extended(text, "numbers.yaml", Anchorage(manuscript, mentions), new)


def placed(text, body):
    placement = place(text, "numbers.yaml", Anchorage(*read(body)))
    return {mention.printed.digits: answer for mention, answer in placement.answers.items()}, placement


def table(*rows, caption="Scores by model."):
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    return "\n".join([*lines, "", f"Table: {caption}"])


ONE = "The pruned network reached an accuracy of 0.11 on the held-out images."
TWO = "The small model scored 0.11 on digits, and the large model scored 0.22 on letters."
ANSWERS = {"0.11": "= run.a", "0.22": "= run.b"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (ONE, "Words.\n\nThe pruned  network reached an *accuracy* of 0.5 on the held–out images [@a].", {"0.5": "a"}),
        (ONE, "In the end the pruned network achieved an accuracy of 0.5 on held-out images.", {"0.5": "a"}),
        (ONE, "On the held-out images, the pruned network reached an accuracy of 0.5.", {"0.5": "a"}),
        (ONE, "The pruned network reached an accuracy of 0.5 (SD 0.6) on the held-out images.", {"0.5": "a"}),
        (ONE, "The pruned network reached an accuracy of 0.5 on the held-out pictures.", {"0.5": "a"}),
        (ONE, "The pruned network reached a recall of 0.5 on the held-out images.", {}),
        (ONE, "The pruned network reached an accuracy of 0.5 or 0.6 on the held-out images.", {}),
        (ONE, "The pruned network reached its accuracy on the held-out images after 12 epochs.", {}),
        (ONE, f"{ONE} {ONE}", {}),
        ("The network took 0.11 hours to train.", "The network took 0.6 or 0.5 full hours to train.", {}),
        (ONE, ONE.replace("network", "network without dropout"), {}),
        (ONE, ONE.replace("pruned ", "") + " " + ONE.replace("images", "MNIST"), {}),
        (ONE + " " + ONE.replace("pruned", "dense").replace("11", "33"), ONE.replace("pruned", "new dense"), {}),
        (TWO, "The large model scored 0.6 on letters, while the small model scored 0.5 on digits.", {"0.5": "a", "0.6": "b"}),
        ("Cats and dogs weighed 0.11 and 0.22.", "Dogs and cats weighed 0.6 and 0.5.", {}),
        ("The error fell from 0.11 to 0.22.", "The error fell to 0.6 from 0.5.", {}),
        ("Model 1 had an error of 0.11. Model 2 had an error of 0.3.", "Model 2 had an error of 0.3.", {}),
        ("It held (p < 0.11; Table 2).", "It held (p = 0.5; Table 3).", {"0.5": "a"}),
        ("Cats ran. It took 0.11 s.\n\nDogs ran. It took 0.22 s.", "Dogs ran. It took 0.6 s.\n\nCats ran. It took 0.5 s.", {"0.5": "a", "0.6": "b"}),
        ("Cats ran. It took 0.11 s. It took 0.3 s.", "Cats ran. It took 0.3 s.", {}),
    ],
)  # fmt: skip
def test_a_binding_follows_its_number_or_is_reported(before, after, expected):
    text = bind(before, ANSWERS)
    assert "0.11" not in text
    answers, placement = placed(text, after)
    assert answers == {digits: f"= run.{key}" for digits, key in expected.items()}
    assert bool(placement.problems) == (not expected)
    assert all((p.path, p.code) == ("numbers.yaml", "lost-binding") and p.line > 2 for p in placement.problems)


def test_a_number_that_looks_like_a_year_can_be_bound():
    text = bind("For GPT-4 we drew 2000.", {"2000": "= run.n"})
    assert placed(text, "For GPT-4 we drew 2134.")[0] == {"2134": "= run.n"}


def test_extending_keeps_comments_order_and_what_is_lost():
    text = """\
# Mine.
- at: Nothing like {1} is left.
  1: given a guess   # gone

# The headline.
- at: The small model scored {1} on digits, and the large model scored {2} on letters.  # abstract
  # from the rerun
  1: = run.a
  2: = run.b  # ask Jo
# The end.
"""
    body = "The tiny model scored 0.05 on faces, and the small model scored 0.11 on digits, and the large model scored 0.7 or 0.8 on letters. We used 40 cats."
    assert [mention.printed.text for mention in placed(text, body)[1].drifted] == ["0.11"]
    after = bind(body, {"40": 'from Smith: "Cats" #2'}, text)
    assert (
        after
        == """\
# Mine.
- at: Nothing like {1} is left.
  1: given a guess   # gone

# The headline.
- at: The tiny model scored {1} on faces, and the small model scored {2} on digits, and the large model scored {3} or {4} on letters.  # abstract
  # from the rerun
  2: = run.a
- at: The small model scored {1} on digits, and the large model scored {2} on letters.
  2: = run.b  # ask Jo
# The end.
- at: We used {1} cats.
  1: 'from Smith: "Cats" #2'
"""
    )
    answers, placement = placed(after, body)
    assert answers == {"0.11": "= run.a", "40": 'from Smith: "Cats" #2'}
    assert ([problem.line for problem in placement.problems], placement.drifted) == ([2, 9], [])
    assert bind(body, {}, after) == after


ROWS = [("Small", "small"), ("BERT (base)", "bert-base"), ("Large", "large"), ("Huge", "huge")]


def scores(rows):
    cells, answers = [["Model", "Accuracy", "F1", "Recall", "Runs"]], {}
    for name, key in rows:
        at = [row[0] for row in ROWS].index(name) + 1
        cells.append([name, *(f"{at}.{n}1 ± {at}.{n}2" for n in range(3)), f"{at}0"])
        answers[f"{at}0"] = f'= len(runs["{key}_acc.json"])'
        for n, metric in enumerate(("acc", "macro_f1", "recall")):
            answers[f"{at}.{n}1"], answers[f"{at}.{n}2"] = (
                f'= {f}(runs["{key}_{metric}.json"])' for f in ("mean", "stdev")
            )
    return table(*cells), answers


def test_a_table_is_one_rule():
    body, answers = scores(ROWS[:3])
    answers["3.21"] = '= mean(runs["rerun.json"])'
    text = bind(body, answers)
    assert (
        text.split("\n", 2)[2]
        == """\
- table: Scores by model.
  each:
    like: "{1} ± {2}"
    1: = mean(runs["{row}_{column}.json"])
    2: = stdev(runs["{row}_{column}.json"])
  rows:
    Small: small
    BERT (base): bert-base
    Large: large
  columns:
    Accuracy: acc
    F1: macro_f1
    Recall: recall
  also:
    - each: = len(runs["{row}_acc.json"])
      rows:
        Small: small
        BERT (base): bert-base
        Large: large
      columns: [Runs]
  cells:
    Large:
      Recall:
        like: "{1} ± {2}"
        1: = mean(runs["rerun.json"])
        2: = stdev(runs["large_recall.json"])
"""
    )
    longer, all_answers = scores(ROWS[::-1])
    found, placement = placed(text, longer)
    assert (found, placement.problems) == (answers, [])
    added = {digits: answer for digits, answer in all_answers.items() if digits.startswith("4")}
    text = bind(longer, added, text.replace("F1: macro_f1", "F1: macro_f1  # not micro"))
    assert placed(text, longer)[0] == answers | added
    assert "    Huge: huge\n" in text
    assert "F1: macro_f1  # not micro" in text


def test_what_a_table_has_lost_is_reported_and_kept():
    body, answers = scores(ROWS[:3])
    text = bind(body, answers)
    edited = (
        scores([ROWS[0], ROWS[2], ROWS[3]])[0]
        .replace("1.01 ± 1.02", "1.02 (1.01)")
        .replace("by model", "by each model")
    )
    text = bind(edited, {"40": "given planned"}, text)
    found, placement = placed(text, edited)
    assert found == {d: a for d, a in answers.items() if not d.startswith(("2", "1.0"))} | {"40": "given planned"}
    assert {problem.message for problem in placement.problems} == {
        "the table has no row called “BERT (base)”",
        "the cell of Small and Accuracy does not hold numbers like “{1} ± {2}”",
    }


def test_rows_and_columns_that_share_a_name():
    head, age, sex = ["", "Men (n = 50)", "p", "Women", "p"], ["age", "1.1", "1.2", "1.3", "1.4"], ["sex", "2.1", "2.2", "2.3", "2.4"]  # fmt: skip
    errors = [["", f"({n}.5)", "", f"({n}.6)", ""] for n in (1, 2)]
    answers = {
        digits: f"= t.x{digits.replace('.', '')}" for digits in ["50", *age[1:], *sex[1:], "1.5", "1.6", "2.5", "2.6"]
    }
    text = bind(table(head, age, errors[0], sex, errors[1]), answers)
    swapped = table(*([row[0], *row[3:], *row[1:3]] for row in (head, sex, errors[1], age, errors[0])))
    answers["51"] = answers.pop("50")
    assert placed(text, swapped.replace("50", "51"))[0] == answers


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("at: x", 1, "must be a list"),
        ("- at: It was {1}.\n  1: run.a", 2, "does not say what the number is"),
        ("- at: It was {1}.\n  2: name", 2, "2 is not a key"),
        ("- at: {1} of them", 1, "not valid YAML"),
        ("- at: It was {1}.\n  nth: 3 of 2", 2, "which of how many"),
        ("- table: T\n  each: = t.{row2}\n  columns: [a]\n  rows:\n    x: y", 5, "needs 2 values"),
        ("- table: T\n  each: name", 1, "rows is missing"),
    ],
)
def test_a_malformed_file_is_located_and_left_alone(text, line, said):
    [problem] = placed(text, "It was 0.5.")[1].problems
    assert (problem.line, said in problem.message) == (line, True)
    with pytest.raises(FindingsError, match=said):
        bind("It was 0.5.", {"0.5": "name"}, text)


def test_entries_that_contradict_each_other_bind_nothing():
    answers, placement = placed("- at: It was {1}.\n  1: = a\n- at: It was {1}\n  1: = b\n", "It was 0.5.")
    assert (answers, [problem.line for problem in placement.problems]) == ({}, [4])


def test_a_row_with_an_empty_label_is_not_the_row_that_has_one():
    rows = [["Method", "Size", "Score"], ["Ours", "", "0.11"], ["Ours", "large", "0.22"]]
    text = bind(table(*rows), ANSWERS)
    assert placed(text, table(*rows))[0] == ANSWERS
    assert placed(text, table(rows[0], rows[2]))[0] == {"0.22": "= run.b"}


def test_any_answers_in_any_table_are_read_back():
    labels = ["", "", "A", "A", "B: c", "#x", "'q'", "10", "0.5", "n = 7", "-", "{1}", "é" * 300]
    keys = ["a", "a_b", "", "x-y", "{row}", 'q" + "r', "é\\t", "1e-3", " # c", "\x85z"]
    for seed in range(150):
        pick = (chance := random.Random(seed)).choice
        rows = [[pick(labels) for _ in range(4)]]
        rows += [[pick(labels), pick([*labels, "0.1"]), pick(["1.5", "", "2 ± 1"]), "3.5"] for _ in range(5)]
        manuscript, mentions = read(table(*rows, caption=pick(["", "Of 3 runs. More."])))
        anchorage = Anchorage(manuscript, mentions)
        fills, text, wanted = {label: pick(keys) for label in labels}, "", {}
        for _ in range(2):
            new = {}
            for mention in chance.sample(mentions, len(mentions) * 3 // 4):
                row, column = (fills.get(words, "k") for words in ["", "", *mention.passage.headings][-2:])
                new[mention] = pick([*[f'= t["{row}"]["{column}"]'] * 8, "name", f"given {pick(keys)}.", "unbound"])
            text, wanted = extended(text, "numbers.yaml", anchorage, new), wanted | new
            placement = place(text, "numbers.yaml", Anchorage(manuscript, mentions))
            assert placement.problems == [], seed
            assert placement.answers == {m: " ".join(a.split(None, 1)) for m, a in wanted.items() if a != "unbound"}, (
                seed
            )


@pytest.mark.parametrize(
    "text",
    [
        "# mine",
        "---\n# mine\n",
        "  - at: It really was {1}.  # mine\n    1: = a\n",
        "- {at: 'It really was {1}.',  # mine\n   1: = a\n  }\n",
        "-\n  # mine\n  1: = a\n  at: >\n    It really\n    was {1}.\n\n",
        "- at: It really was {1}.\n  1:  # mine\n",
    ],
)
def test_a_file_is_extended_however_it_is_typed(text):
    after = bind("It really always was 0.5. We used 7 cats.", {"0.5": "= b", "7": "name"}, text)
    answers, placement = placed(after, "It really always was 0.5. We used 7 cats.")
    assert (answers, placement.problems, after.count("# mine")) == ({"0.5": "= b", "7": "name"}, [], 1)


MODELS = [
    "ResNet",
    "the small model",
    "the large model",
    "the large model without dropout",
    "Model 1",
    "Model 2",
    "ViT",
]
DATA = ["MNIST", "CIFAR-10", "CIFAR-100", "held-out speech", "noisy speech"]
CLAUSES = [
    "{model} reached an accuracy of @ on {data}",
    "on {data} the error of {model} fell from @ to @",
    "{model} took @ hours to train on {data}",
    "recall on {data} was @ (SD @) for {model}",
    "{model} kept @% of its weights after pruning on {data}",
]
REWORDINGS = [
    ("reached", "achieved"), ("hours", "full hours"), ("fell", "fell steadily"), ("was", "remained"), (" the ", " our "),
    ("to train", "to converge"), ("its weights", "weights"), ("after pruning ", ""), ("^", "as expected, "),
    ("$", " in these experiments"), ("accuracy", "average accuracy"), (" without dropout", " trained without dropout"),
]  # fmt: skip
INSERTIONS = [
    ("^", "over @ seeds "),
    ("$", " after @ epochs"),
    (r"(\d\.\d+%?)", r"\1 (CI @ to @)"),
    (r"(\d\.\d+)", r"@ or \1"),
]


class Draft:
    """A paper whose every number has digits of its own, by which the test knows it."""

    def __init__(self, seed):
        self.chance, self.serial = random.Random(seed), count(1001)
        self.unused = [clause.format(model=model, data=data) for clause in CLAUSES for model in MODELS for data in DATA]
        self.chance.shuffle(self.unused)
        self.paragraphs = [[self.sentence() for _ in range(4)] for _ in range(8)]
        self.tables = {
            f"Results on {data}.": [
                ["Model", "Accuracy", "Error", "Hours"],
                *([model, *map(self.numbered, ("@ ± @", "@ ± @", "@"))] for model in MODELS[:5]),
            ]
            for data in DATA[:3]
        }

    def numbered(self, text):
        return re.sub("@", lambda _: f"0.{next(self.serial)}", text)

    def sentence(self):
        return [self.numbered(self.unused.pop()) for _ in range(self.chance.choice([1, 1, 2]))]

    def text(self):
        sentences = [[", and ".join(clauses) for clauses in paragraph] for paragraph in self.paragraphs]
        prose = [" ".join(f"{text[0].upper()}{text[1:]}." for text in paragraph) for paragraph in sentences]
        return "\n\n".join([*prose, *(table(*rows, caption=caption) for caption, rows in self.tables.items())])

    def edit_prose(self):
        pick = self.chance.choice
        paragraph, other = pick([some for some in self.paragraphs if some]), pick(self.paragraphs)
        at = self.chance.randrange(len(paragraph))
        clauses = paragraph[at]
        match kind := pick(
            ["move", "shuffle", "insert", "delete", "copy", "swap", "drop", "add", "number", *["reword"] * 3]
        ):
            case "move":
                other.append(paragraph.pop(at))
            case "shuffle":
                self.chance.shuffle(self.paragraphs)
                self.chance.shuffle(paragraph)
            case "insert":
                paragraph.insert(at, self.sentence())
            case "delete":
                del paragraph[at]
            case "copy":
                other.append(list(clauses))
            case "swap":
                clauses.reverse()
            case "drop":
                del clauses[1:]
            case "add":
                clauses.insert(pick([0, 1]), self.sentence()[0])
            case _:
                changes = [
                    pair for pair in (INSERTIONS if kind == "number" else REWORDINGS) if re.search(pair[0], clauses[0])
                ]
                clauses[0] = self.numbered(re.sub(*pick(changes), clauses[0], count=1))

    def edit_table(self):
        caption = self.chance.choice(list(self.tables))
        rows = self.tables[caption]
        row, column = self.chance.randrange(1, len(rows)), self.chance.randrange(1, len(rows[0]))
        match self.chance.randrange(9):
            case 0:
                rows.insert(
                    row, [f"{rows[row][0]} v{next(self.serial)}", *(self.numbered("@ ± @") for _ in rows[0][1:])]
                )
            case 1 if len(rows) > 2:
                del rows[row]
            case 2:
                rows.append(rows.pop(row))
            case 3:
                for cells in rows:
                    cells.insert(column, self.numbered("@") if cells is not rows[0] else f"Top{next(self.serial)}")
            case 4 if len(rows[0]) > 2:
                for cells in rows:
                    del cells[column]
            case 5:
                for cells in rows:
                    cells.append(cells.pop(column))
            case 6:
                rows[row][column] = self.numbered("@ / ") + rows[row][column]
            case 7:
                self.tables[caption.replace("Results", "Main results")] = self.tables.pop(caption)
            case 8 if len(self.tables) > 1:
                del self.tables[caption]


def edited_drafts(seeds):
    """For each round of edits: the answers that should be there, and how they were placed."""
    for seed in seeds:
        draft, text, answers = Draft(seed), "", {}
        for _ in range(3):
            present = dict.fromkeys(re.findall(r"0\.\d{4}", draft.text()))
            new = {digits: f"= run.n{digits[2:]}" for digits in present if draft.chance.random() < 0.7}
            text = bind(draft.text(), new, text)
            answers = placed(text, draft.text())[0]
            assert new.items() <= answers.items(), seed
            for _ in range(8):
                draft.edit_prose()
            for _ in range(3):
                draft.edit_table()
            yield seed, answers, draft.text(), *placed(text, draft.text())


def test_no_edit_moves_a_binding_and_most_survive():
    kept = possible = 0
    for seed, answers, body, found, placement in edited_drafts(range(25)):
        assert {digits: answer for digits, answer in found.items() if answer != f"= run.n{digits[2:]}"} == {}, seed
        assert placement.problems or answers.keys() <= found.keys(), seed
        kept += len(answers.keys() & found.keys())
        possible += sum(digits in body for digits in answers)
    assert kept > 0.85 * possible


def test_the_work_grows_with_the_number_of_sentences_and_no_faster(monkeypatch):
    def comparisons(size):
        def body(verb):
            return "\n\n".join(
                f"The network n{n}x {verb} an accuracy of 0.{n}1 on held-out images." for n in range(size)
            )

        counter, shares = count(), locating._shares
        text = bind(body("reached"), {f"0.{n}1": f"= run[{n}]" for n in range(size)})
        with monkeypatch.context() as patch:
            patch.setattr(locating, "_shares", lambda *pair: (next(counter), shares(*pair))[1])
            assert len(placed(text, body("eventually reached"))[0]) == size
        return next(counter)

    assert comparisons(400) <= 2.2 * comparisons(200)
