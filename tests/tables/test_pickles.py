"""What a study holds of its source and its options opens from the first release's pickles."""

import pytest

from rocwise.study.plan import Plan
from rocwise.tables import Origin


@pytest.mark.parametrize(
    ("value", "released_fields"),
    [(Origin(name="a.csv", format="csv", header_row=2), 5), (Plan(truth="y", scores=("s",)), 36)],
)
def test_fields_added_since_take_their_defaults(value, released_fields):
    opened = object.__new__(type(value))
    opened.__setstate__(value.__getstate__()[:released_fields])
    assert opened == value
