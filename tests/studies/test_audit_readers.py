"""Tables, questionnaires and chest files: as people save them, and damaged."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from audit_samples import SENSORS, questionnaire_text, respiban_header
from leakage_audit.errors import InputError
from leakage_audit.table import TableFormat, read_table
from leakage_audit.wesad.protocol import condition_blocks
from leakage_audit.wesad.questionnaire import Condition, read_questionnaire
from leakage_audit.wesad.respiban import read_respiban
from leakage_audit.windows import Block

Save = Callable[[str], Path]
TABLE = (
    "person,block,time,label,hr,eda\n"
    "S2,baseline,0,0,61.5,2\nS2,task,100,1,90,3e-1\nS10,baseline,0,0,70,\nS10,task,100,1,95,-4\nS10,task,115,1,96,5\n"
)
CHEST_ROW = "0\t0\t49152\t16384\t16384\t32768\t28000\t33000\t38000\t49152"


@pytest.fixture
def save(tmp_path: Path) -> Save:
    def write(text: str) -> Path:
        (tmp_path / "file").write_bytes(text.encode())
        return tmp_path / "file"

    return write


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        *(TABLE.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", ",,\n\n,,,,,\n"),
        TABLE.replace("person,block,time,label", '"Person", BLOCK ,Time,Label'),
        TABLE.replace("S10,task,115,1", "s10,Task,115,TRUE").replace("70,", "70,NA").replace("-4", "−4"),
        "Windows, exported in May\n\n" + TABLE,
        "".join(f"{number or ''},{line}\n" for number, line in enumerate(TABLE.splitlines())),
        "\n".join([TABLE.splitlines()[0], *TABLE.splitlines()[:0:-1]]),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(save: Save, text: str) -> None:
    windows = read_table(save(text))
    assert windows.features.to_dict("list") == {"hr": [61.5, 90, 95, 96], "eda": [2, 0.3, -4, 5]}
    assert windows.layout.label.tolist() == [False, True, True, True]
    assert windows.layout.block_number.tolist() == [0, 1, 2, 2]
    assert (len(windows.layout.people), windows.baseline, windows.dropped) == (2, "baseline", 1)


def test_columns_labels_and_the_decimal_mark_can_be_named(save: Save) -> None:
    text = "id;state;t;eda_a;eda_b;note\n2;1;0;1,5;2;x\n2;2;0,5;2,5;3;y\n2;3;9;3;4;z\n"
    form = TableFormat("id", "state", "t", "state", ["EDA_*"], ["eda_b"], positive="2", baseline="1", decimal=",")
    windows = read_table(save(text), form)
    assert windows.features.to_dict("list") == {"eda_a": [1.5, 2.5, 3]}
    assert (windows.layout.label.tolist(), windows.baseline) == ([False, True, False], "1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no windows"),
        (TABLE.replace("person", "subject"), r":1: error: there is no column 'person'\n.*--person"),
        (TABLE.replace("eda", "HR"), ":1: error: two columns are called 'HR'"),
        (TABLE.replace("\nS2,task,100,1,90", "\n\nS2,task,100,1,high"), ":4: error: hr is 'high'"),
        (TABLE.replace(",", ";").replace("61.5", "61,5"), r":2: error: hr is '61,5'.*\n.*--decimal ','"),
        (TABLE.replace("61.5", "61,5"), ":2: error: this row has 7 cells"),
        (TABLE.replace("61.5", '"61.5'), ":2: error: this row cannot be split"),
        (TABLE.replace("115,1", "115,0"), ":6: error: S10's block task has another label here than on line 5"),
        (TABLE.replace("115,1", "100,1"), ":6: error: .* already has a window at 100 s, on line 5"),
        (TABLE.replace("115,1", "115,2"), r":6: error: label is '2'.*\n.*--positive"),
        (TABLE.replace("115", ""), ":6: error: time is missing"),
        (TABLE.replace("S2,task", ",task"), ":3: error: person is missing"),
        (TABLE.replace("61.5", "1e300"), ":2: error: hr is 1e300, too large"),
        (TABLE + TABLE, ":7: error: the header is repeated"),
    ],
)
def test_a_bad_table_is_refused_at_its_line(save: Save, text: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_table(save(text))


def test_a_misspelt_name_is_pointed_out(save: Save, caplog: pytest.LogCaptureFixture) -> None:
    rows = [f"S2,{block},{time},0,1" for time, block in enumerate(["Pausé", "Pause\u0301", "pausé.", "Puasé"])]
    windows = read_table(save("\n".join(["person,block,time,label,hr", *rows])))
    assert windows.layout.block_number.tolist() == [0, 0, 0, 1]
    assert ":5: warning: the only window of 'S2' in block 'Puasé'" in caplog.text


def test_another_encoding_is_named_and_not_guessed(tmp_path: Path) -> None:
    (tmp_path / "table.csv").write_text(TABLE, encoding="utf-16")
    with pytest.raises(InputError, match="is not UTF-8"):
        read_table(tmp_path / "table.csv")


@pytest.mark.parametrize(
    "text",
    [
        questionnaire_text(),
        questionnaire_text().replace("Subj", "Subj:").replace("\r", ""),
        questionnaire_text().replace(";", ","),
        questionnaire_text().replace(".", ","),
        questionnaire_text().replace("2.5;", "2.50;").lower(),
    ],
)
def test_a_questionnaire_reads_the_same_however_it_was_saved(save: Save, text: str) -> None:
    answers = read_questionnaire(save(text))
    assert answers.conditions["stress"] == Condition("stress", 170, 320, (2, 3, 2, 2, 2, 2), valence=3, arousal=8)
    assert (answers.conditions["meditation 2"].start_s, answers.conditions["meditation 2"].end_s) == (600, 667)
    assert (answers.conditions["baseline"].stai, answers.stai_rise) == (6, 10)
    assert condition_blocks(answers) == [
        Block("S2", "baseline", False, 7, 10),
        Block("S2", "stress", True, 7, 170),
        Block("S2", "amusement", False, 7, 330),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSST", "Talk", ":2: error: ORDER does not begin"),
        ("2.5;", "2.7;", ":3: error: time 2 is '2.7'"),
        ("2.5;", "2.3;", ":3: error: stress starts before baseline ends"),
        ("5.2;", "2.5;", ":4: error: stress does not end after it starts"),
        ("# STAI;4", "# STAI;5", ":6: error: the answer '5' is not from 1 to 4"),
        ("# STAI;4;1", "# STAI;4", ":6: error: this row has 5 answers"),
        ("# STAI;4", "# PANAS;4", "4 rows begin with '# STAI'"),
    ],
)
def test_a_bad_questionnaire_is_refused_at_its_line(save: Save, old: str, new: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_questionnaire(save(questionnaire_text().replace(old, new)))


@pytest.mark.parametrize("ending", ["\n", "\t\n", "\r\n", "\t\r\n"])
def test_chest_counts_convert_to_the_units_of_the_readme(save: Save, ending: str) -> None:
    chest = read_respiban(save(respiban_header() + (CHEST_ROW + ending) * 3)).between(0.01, 0.02)
    assert (chest.ecg_mv.tolist(), chest.emg_mv.tolist()) == ([0.75], [-0.75])
    assert (chest.eda_us.tolist(), chest.respiration_percent.tolist()) == ([6.25], [25])
    assert chest.acceleration_g.tolist() == [[-1, 0, 1]]
    # Mid-range means 10 kilohms, which is this kind of thermistor at 25 degrees.
    assert chest.temperature_c == pytest.approx([25], abs=0.01)


def test_chest_channels_follow_the_header(save: Save) -> None:
    recording = read_respiban(save(respiban_header(sensors=SENSORS[::-1]) + "0 0 1 2 3 4 5 6 7 8\n"))
    assert recording.counts.tolist() == [[8, 7, 6, 5, 2, 3, 4, 1]]


@pytest.mark.parametrize("count", ["0", "65535"])
def test_temperature_is_undefined_at_the_ends_of_its_range(save: Save, count: str) -> None:
    recording = read_respiban(save(respiban_header() + CHEST_ROW.replace("32768", count)))
    assert np.isnan(recording.between(0, 1).temperature_c).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CHEST_ROW, ":1: error: does not begin with"),
        (respiban_header().replace("sampling rate", "rate"), ":2: error: the header does not give"),
        (respiban_header().replace("EMG", "EEG"), ":2: error: the sensors are"),
        (respiban_header().replace("16", "12"), ":2: error: the channels are not all 16-bit"),
        (respiban_header(), "no samples"),
        (respiban_header() + f"{CHEST_ROW}\n0\t0\t491", ":5: error: this row has 3 values"),
        (respiban_header() + CHEST_ROW.replace("33000", "70000"), ":4: error: '70000' is not a count"),
        (respiban_header() + CHEST_ROW.replace("33000", "0.5"), ":4: error: '0.5' is not a count"),
    ],
)
def test_a_bad_chest_file_is_refused_at_its_line(save: Save, text: str, message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_respiban(save(text))
