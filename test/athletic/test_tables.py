import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic import tables
from athletic.errors import UserError
from athletic.tables import read_columns, write_columns

COLUMNS = {"time": ("time", "t"), "pos": ("pos_meas", "pos")}


@pytest.fixture
def read(tmp_path):
    def read(text, columns=COLUMNS, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return {name: column.tolist() for name, column in read_columns(path, columns, **options).items()}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "time,pos\n0,1.5\n0.5,-2\n",
        "time,pos\r\n0,1.5\r\n0.5,-2",
        "time,pos\r0,1.5\r0.5,-2\r",
        "\ufeffTime;POS\n0;1,5\n0,5;-2\n",
        'time,pos\n"0","1,5"\n"0,5","-2"\n',
        "pos\tnote\tt\n1.5\ta, b\t0\n\N{MINUS SIGN}2\t\t5E-1\n",
        "Run 3, 12 May;;\n;;\ntime;Pos Meas;\n\n0;1.5;\n;;\n0.5;-2;\n",
        "Pendel \xfcbung\ntime,pos\n0,1.5\n0.5,-2\n".encode("cp1252"),
        "# time pos\n0  1.5\n# knocked here\n#0.2 9\n0.5 -2\n",
        "time,pos,pos_meas\n0,9,1.5\n0.5,9,-2\n",
        "time [s],pos (rad)\n0,1.5\n0.5,-2\n",
        "time,pos\n[s],rad\n0,1.5\n0.5,-2\n",
    ],
)
def test_saved_forms_read_the_same(read, text):
    assert read(text) == {"time": [0, 0.5], "pos": [1.5, -2]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("time,pos\n", "no rows"),
        ("time,speed\n0,1\n", "lacks pos_meas"),
        ("time,pos,pos\n0,1,2\n", "more than one column"),
        ("time,pos\n0,1\n1", "line 3.*cut short"),
        ("time,pos\n0,1,5\n", "line 2: 3 cells"),
        ("time,pos\n0,\n", "line 2: pos is ''"),
        ("time,pos\n0,nan\n", "not a finite number"),
        ("time,pos\n0,1\n#N/A,2\n", "line 3: time is '#N/A'"),
        ("time,pos\n0,1\n#DIV/0!,2\n", "line 3: time"),
        ("time,pos\n0,1\n#####,2\n", "line 3: time"),
        ("time;pos\n0,5;1.234\n", "one decimal mark"),
        ("time,pos\nms,deg\n0,1\n", "line 2: time is 'ms'"),
        ("time,pos [deg]\n0,1\n", "lacks pos_meas"),
        ("time,pos\n0,1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_broken_files_name_the_cause(read, text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


def test_size_limit_is_stated(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 5)
    with pytest.raises(UserError, match="at most"):
        read("time,pos\n0,1\n")


def test_optional_columns_may_be_absent_or_blank(read):
    table = read("time,pos\n0,\n1,2\n", COLUMNS | {"tau": ("tau",)}, optional=["pos", "tau"])
    np.testing.assert_equal(table, {"time": [0, 1], "pos": [np.nan, 2]})


@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1))
def test_numbers_survive_a_round_trip(tmp_path_factory, rows):
    path, table = tmp_path_factory.getbasetemp() / "round_trip.csv", np.array(rows)
    write_columns(path, {"time": table[:, 0], "pos": table[:, 1]})
    np.testing.assert_array_equal(np.column_stack(list(read_columns(path, COLUMNS).values())), table)


def test_written_cells_suit_a_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_AT_ONCE", 1)
    write_columns(tmp_path / "a.csv", {"=1+1": np.array([np.nan, -0.1]), "stamp": np.array([2**62 + 1, 2])})
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows == [["'=1+1", "stamp"], ["", str(2**62 + 1)], ["-0.1", "2"]]
