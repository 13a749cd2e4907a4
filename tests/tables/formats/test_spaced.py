"""Columns that are set apart by spaces."""

import pytest

from rocwise import tables
from rocwise.errors import InputError

USUAL = {"truth": "y", "scores": ["p"]}


@pytest.mark.parametrize(
    "text",
    [
        "y p\n1 0.9\n0 0.2\n0 NA\n",
        "My study of things\n\n  y     p \r\n  1   0.9 \r\n  0   0.2\r\n\r\n*measured on day 3\r\n",
        '"y" "p" "city"\n"1" 1 0.9 "New  York"\n"2" 0 0.2 "Oslo"\n',
        "   y    p\n0  1  0.9\n1  0  0.2\n",
        "# made today\n# y p\n1.0e+00 9e-1\n0.0e+00 2e-1\n",
        "Patient name   y   p\nJohn Doe       1   0,9\nJo             0   0,2\n",
        "y p\n1\t0.9\n0\t0.2",
        "y\u3000p\n1\u30000.9\n0\u30000.2\n",
    ],
)
def test_spaces_part_the_cells(save, text):
    table = tables.read(save(text), **USUAL)
    assert (table.scores["p"].tolist(), table.is_positive.tolist()) == ([0.9, 0.2], [True, False])
    assert "\t" in text or {"y", "p"} <= {each.name for each in tables.profile(save(text)).columns}


def test_comments_above_numbered_columns_are_titles(save):
    path = save("# run 3 of 4\n1 0.9\n0 0.2\n")
    table = tables.read(path, truth="1", scores=["2"], no_header=True)
    assert (table.rows.used, table.origin.title_rows) == (2, (1,))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y p q\n1 0.9 3\n0     4\n0 0.2 5\n", "Row 3 .* has 2 cells where the header has 3"),
        ("y p q\n1 0.9 3\n0 0.2 5\n0     4\n", "Row 4 .* has 2 cells"),
        ("p y\n0.9 1 0\n0.2 0 1\n", "Row 2 .* more cells than the header"),
        ("y p\n1 0.9\n0 1 234\n0 0.2\n1 0.5\n", "Row 3 .* more cells than the header"),
    ],
)
def test_a_row_whose_cells_may_have_shifted_is_refused(save, text, cause):
    with pytest.raises(InputError, match=cause):
        tables.read(save(text), **USUAL)


@pytest.mark.parametrize(
    "text",
    [
        "A study of 2\nPatient ID,true y,p\nA 1,1,0.9\nB 2,0,0.2\n",
        "Patient ID, true y, p\n1, 1, 0.9\n2, 0, 0.2\n",
        "Patient ID\ttrue y\tp\nA 1\t1\t\nB 2\t0\t0.2\n",
    ],
)
def test_spaces_beside_another_separator_are_text(save, text):
    assert [each.name for each in tables.profile(save(text)).columns] == [
        "Patient ID",
        "true y",
        "p",
    ]
