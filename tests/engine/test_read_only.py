"""A result's arrays stay locked in every copy of it."""

import copy
import pickle

import pytest
from oracles import ROOT

import rocwise as rw
from rocwise.pickles import load


def arrays_of(curve, band):
    return [curve.thresholds, curve.fpr, curve.tpr, curve.tally.tp, band.fpr, band.low, band.high]


@pytest.mark.parametrize(
    "copied",
    [
        copy.deepcopy,
        lambda results: pickle.loads(pickle.dumps(results, 4)),
        lambda _: load(ROOT / "tests/data/curve-and-band-0.1.0.pickle"),
    ],
)
def test_copies_are_locked(copied):
    curve = rw.roc([0, 1, 0, 1], [1.0, 2, 3, 4])
    results = curve, curve.band()
    arrays_of(*results)  # What is computed on first use is then copied too.
    found = arrays_of(*copied(results))
    assert found[1].tolist() == [0, 0, 0.5, 0.5, 1]
    assert not any(each.flags.writeable for each in found)


def test_a_copied_table_is_locked():
    sweep = rw.roc([0, 1], [1, 2]).sweep()
    assert not any(each.flags.writeable for each in copy.deepcopy(sweep).to_dict().values())
