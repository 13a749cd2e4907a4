"""The AUCs of many classes and their placements, from one ranking of each class's column."""

import itertools

import numpy as np

from rocwise.engine.arrays import Array, Direction, FloatArray
from rocwise.engine.design import Design
from rocwise.engine.inputs.classes import ClassRows
from rocwise.engine.inputs.matrix import map_columns
from rocwise.engine.sort.blockwise import take
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.sort.scan import unweighted_auc
from rocwise.engine.tally import build_tally

# Sorting the values of two classes beats ranking a whole column, if each sort is long enough.
_ROWS_PER_PAIR = 500


def class_design(rows: ClassRows) -> Design:
    return Design(rows.codes, (1, len(rows.labels)), rows.weights, rows.weight_kind, rows.cluster)


def rest_aucs(rows: ClassRows, direction: Direction) -> FloatArray:
    """Each class against all the others, by its own column."""

    def auc(code: int) -> float:
        sample = rows.against_rest(code)._replace(weight_kind=None, cluster=None)
        if rows.weights is None:
            return unweighted_auc(rows.scores[code], sample.positive, direction)
        return build_tally(sample, rows.scores[code], direction).auc

    return np.array(map_columns(auc, len(rows.labels), len(rows.codes)))


def pair_aucs(rows: ClassRows, direction: Direction) -> FloatArray:
    """Entry [a, b] is class a against class b, by a's column. The diagonal is 0."""
    count = len(rows.labels)
    if rows.weights is None and len(rows.codes) >= _ROWS_PER_PAIR * count:
        return _pair_aucs_by_value(rows, direction)
    shares = class_design(rows).shares

    def against_each(code: int) -> Array:
        ranking = rank(rows.scores[code], direction)
        codes, own_shares = ranking.gather(rows.codes), ranking.gather(shares)
        ahead = _share_ahead(own_shares * (codes == code), ranking)
        return np.bincount(codes, ahead * own_shares) / np.bincount(codes, own_shares)

    aucs = np.array(map_columns(against_each, count, len(rows.codes)))
    np.fill_diagonal(aucs, 0)
    return aucs


def _pair_aucs_by_value(rows: ClassRows, direction: Direction) -> FloatArray:
    count = len(rows.labels)
    by_class = rows.codes.astype(np.min_scalar_type(count)).argsort(kind="stable")
    edges = [0, *np.bincount(rows.codes).cumsum().tolist()]

    def against_each(code: int) -> list[float]:
        column = take(rows.scores[code], by_class)
        classes = [column[start:stop] for start, stop in itertools.pairwise(edges)]
        own = classes[code]
        positive = np.zeros(len(own) + max(map(len, classes)), np.bool_)
        positive[: len(own)] = True
        aucs = [0.0] * count
        for at, other in enumerate(classes):
            if at != code:
                both = np.concatenate([own, other])
                aucs[at] = unweighted_auc(both, positive[: len(both)], direction)
        return aucs

    return np.array(map_columns(against_each, count, len(rows.codes)))


def _share_ahead(weights: FloatArray, ranking: Ranking) -> FloatArray:
    """The share of the weights that lies ahead of each place, a tie being half."""
    points = np.concatenate(([0.0], weights.cumsum()[ranking.ends]))
    ahead: FloatArray = (points[:-1] + points[1:]) / (2 * points[-1])
    return ahead if ranking.n_levels == len(weights) else ahead.take(ranking.level)


def pair_terms(
    rows: ClassRows, shares: FloatArray, importance: FloatArray, direction: Direction
) -> FloatArray:
    """Each row's placements in the pairs that hold it, times their `importance`, added up.

    `importance` is laid out as `pair_aucs` is. The terms are not yet centred.
    """
    terms = np.zeros(len(rows.codes))
    for code, column in enumerate(rows.scores):
        ranking = rank(column, direction)
        codes, own_shares = ranking.gather(rows.codes), ranking.gather(shares)
        own, weight = codes == code, importance[code].take(codes)
        beaten = 1 - _share_ahead(own_shares * weight, ranking)
        by_place = weight * _share_ahead(own_shares * own, ranking)
        by_place += own * beaten * importance[code].sum()
        terms += ranking.scatter(by_place)
    return terms
