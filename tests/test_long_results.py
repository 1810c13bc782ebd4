"""Long results are read a piece at a time, and cells share their work. Neither may change what is read."""

import json
import tracemalloc
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findings.base.problems import FindingsError, MistakeError
from findings.evidence import expressions
from findings.evidence.expressions import SharedRoots, evaluate
from findings.evidence.readers import json_pieces, limits, long_values, read_result
from findings.evidence.readers.long_values import LongList, LongMapping
from findings.evidence.values import Value

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)
SCALARS = st.sampled_from(["1", "-0", "1.50", "NaN", "null", '"a,]"', r'"\"}é\\"', "[ ]", "[" * 14 + "]" * 14])
TEXTS = st.recursive(
    SCALARS,
    lambda items: (
        st.lists(items, min_size=1).map(lambda own: f"[{', '.join(own)}]")
        | st.lists(items, min_size=1).map(
            lambda own: "{" + ",\r\n".join(f'"{k}" :{v}' for k, v in enumerate(own)) + "}"
        )
    ),
    max_leaves=12,
)


def outcome(data, name):
    try:
        return read_result(data, name)
    except FindingsError as error:
        return error.problems


def in_pieces(data, name, size=8):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "LONG_BYTES", 0)
        patch.setattr(json_pieces, "PIECE_BYTES", size)
        patch.setattr(long_values, "MOST_CELLS_HELD", 0)
        patch.setattr(long_values, "_CELLS_IN_A_PIECE", size)
        return outcome(data, name)


@seeded
@given(TEXTS, st.integers(0, 200), st.sampled_from([b"", b"", b",", b"]", b"}", b'"', b"\xff", b"\n", b"1e999999,"]))
def test_json_in_pieces_is_what_the_whole_gives(text, at, fault):
    data = text.encode()[:at] + fault + text.encode()[at:]
    assert repr(in_pieces(data, "r.json")) == repr(outcome(data, "r.json"))


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("r.json", '{"first": 1,\n"other": [1, 2, 3],\n"first": 2}', "r.json:3: error: the key 'first' appears twice"),
        ("r.json", "[1234567, 1234567,\n]", "r.json:2: error: this is not valid JSON"),
        ("r.json", "[1234567, 1234567}", "this is not valid JSON"),
        ("r.json", r'[1234567, "\ud800"]', "half of a character"),
        ("r.json", "[" * 101 + "1234567, 1234567" + "]" * 101, "nested more than 100 deep"),
        ("r.jsonl", '{"a": 1234567}\n\ufeff{"a": 1234567}\n', "r.jsonl:2: error: this is not valid JSON"),
    ],
)
def test_a_fault_between_pieces_is_found_and_placed(name, text, said):
    assert said in str(in_pieces(text.encode(), name)[0])


def test_long_values_answer_as_plain_ones_do():
    plain = {"x": list(range(100)), "y": "z", "rows": [{"a": at} for at in range(9)]}
    long = in_pieces(json.dumps(plain).encode(), "r.json", 30)
    x = long["x"]
    assert (type(long), type(x), type(long["rows"])) == (LongMapping, LongList, LongList)
    assert long == plain == dict(long) == {} | long == long | {} == {**long} == json.loads(json.dumps(long))
    assert (long.get("y"), long.get("no"), [*long.values()], [*long.items()]) == (
        "z",
        None,
        [*plain.values()],
        [*plain.items()],
    )
    assert (x[-1], x[97:], x[::-50], next(reversed(x)), 99 in x, x.index(40)) == (
        99,
        [97, 98, 99],
        [99, 49],
        99,
        True,
        40,
    )
    assert [] + x == x + [] == sorted(x) == x.copy() == plain["x"]  # noqa: RUF005
    with pytest.raises(IndexError):
        x[100]
    with pytest.raises(TypeError):
        x.append(1)


def test_a_long_table_has_the_same_rows():
    data = ("name,version,x\n" + "".join(f"r{at},3.10,{at}.50\n" for at in range(3000))).encode()
    assert type(rows := in_pieces(data, "r.csv")) is LongList
    assert repr(rows) == repr(outcome(data, "r.csv"))
    assert repr(rows[-1]) == repr({"name": "r2999", "version": "3.10", "x": Decimal("2999.50")})


def test_a_mean_over_a_long_list_does_not_hold_it():
    data = json.dumps([{"x": at + 0.5} for at in range(10_000)]).encode()
    rows = Value(in_pieces(data, "r.json", 2000))
    tracemalloc.start()
    try:
        assert evaluate("mean(r.x for r in R)", {"R": rows}).data == 5000
        assert tracemalloc.get_traced_memory()[1] < len(data)
    finally:
        tracemalloc.stop()


def test_a_long_result_is_no_summary(lab):
    lab.study('{"auc": 0.9, "scores": "' + "0" * limits.LONG_BYTES + '"}', "It scored [0.9]{= run.auc}.")
    assert "larger than a summary" in lab.ok("file", "F1")
    assert all(len(data) < limits.LONG_BYTES for data in lab.files("ledger").values())


def roots_with(odd):
    rows = [{"k": "abc"[at % 3], "i": at, "p": {"lr": Decimal(at % 2) / 10}} for at in range(60)]
    rows[31] |= odd
    return {name: Value(data, frozenset([name]), key=name) for name, data in {"T": rows, "U": rows[:9]}.items()}


def shared(roots):
    return SharedRoots({name: lambda value=value: value for name, value in roots.items()})


@pytest.mark.parametrize("odd", [{}, {"i": None}, {"i": "7"}, {"i": Decimal("7.0")}, {"k": 1}, {"p": 1}])
def test_looking_rows_up_gives_what_trying_each_gives(odd):
    def said(text, roots):
        try:
            value = evaluate(text, roots)
        except MistakeError as mistake:
            return mistake.message
        return [item.path for item in value], value.sources

    roots = roots_with(odd)
    filters = ["r.i == 7", "U[7].i == r.i", 'r.k == "b" and r.i == U[7].i', 'r.k == "z" if r.i == U[0].i']
    for condition in [*filters, 'r["p"].lr == 0.1 and r.i == 7', "r.i == U.nothing", "r.i == r.i"]:
        for table in ("T", "U + T"):
            text = f"[r for r in {table} if {condition}]"
            assert said(text, shared(roots)) == said(text, roots), text


def test_cells_do_not_each_read_the_whole_table(monkeypatch):
    roots, share = shared(plain := roots_with({})), "row.i / sum(r.i for r in T)"
    evaluate(share, roots, {"row": roots["T"][0]})
    monkeypatch.setattr(expressions, "MAX_STEPS", 30)
    assert evaluate("one(r.k for r in T if r.i == row.i)", roots, {"row": roots["T"][59]}).data == "c"
    assert round(evaluate(share, roots, {"row": roots["T"][59]}).data * 1770) == 59
    # A plan's rule has as many steps as when it was filed.
    with pytest.raises(MistakeError, match="steps"):
        evaluate("one(r.k for r in T if r.i == 59)", plain)


@seeded
@given(
    st.lists(SCALARS | st.sampled_from(["", "{", "\ufeff1", '{"a": 1, "a": 2}']), min_size=1), st.sampled_from("\n\r")
)
def test_json_lines_in_pieces_are_what_the_whole_gives(lines, end):
    data = f"{end}\n".join(lines).encode()
    assert repr(in_pieces(data, "r.jsonl")) == repr(outcome(data, "r.jsonl"))


@seeded
@given(st.lists(st.lists(st.sampled_from(["1", "-2.50", "3e+2", "1.5e+100000", "007", "NA"]), min_size=2, max_size=2)))
def test_a_table_in_pieces_is_what_the_whole_gives(rows):
    data = "\n".join(map(",".join, [["a", "b"], *rows])).encode()
    assert repr(in_pieces(data, "r.csv")) == repr(outcome(data, "r.csv"))
