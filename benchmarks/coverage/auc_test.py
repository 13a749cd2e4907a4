"""False alarms of the test of one AUC, by default and by Mann and Whitney's method."""

import itertools

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.pairs import print_alarms, rejections
from benchmarks.coverage.studies import DESIGNS, curves

SHAPES = ("binormal", "wide positives", "five grades")
SIZES = ((15, 60), (30, 30), (30, 300), (200, 200))


def main(replicates=2000):
    alarms, rank_sum = {}, {}
    for design, scenario in itertools.product(DESIGNS, scenarios(SHAPES, (0.5, 0.8), SIZES)):
        studies = list(curves(scenario, design, replicates))
        where = f"{design}, {scenario.size}", f"Against {scenario.auc}", scenario.shape
        alarms[where] = rejections(study.auc_test(scenario.auc) for study in studies)
        if design == "rows" and scenario.auc == 0.5:
            tests = (study.auc_test(method="mann-whitney") for study in studies)
            rank_sum[scenario.size, scenario.shape, ""] = rejections(tests)
    print_alarms("False alarms", alarms)
    print_alarms("By Mann and Whitney's test", rank_sum, most=1)
