"""How numbers are written."""

import pytest

from rocwise.output import formats


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (formats.decimal(0.9999), "0.9999"),
        (formats.decimal(-1e-9), "0.000"),
        (formats.percent(0.0001), "0.01%"),
        (formats.percent(0.0), "0.0%"),
        (formats.pvalue(0.0499999), "0.0499999"),
        (formats.pvalue(0.05), "0.050"),
        (formats.pvalue(float("nan")), "–"),
        (formats.threshold(2**60 + 1), "1152921504606846977"),
        (formats.share(0.07), "7%"),
    ],
)
def test_rounding_never_changes_what_a_number_means(text, expected):
    assert text == expected
