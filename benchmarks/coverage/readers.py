"""Reader studies from Roe and Metz's (1997) model: coverage, and false alarms at 5%."""

import zlib

import numpy as np
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.report import print_table, span

# The variances of a case, its interactions with modality and reader, and the rest; and then that
# of a reader, and of a reader in a modality, at each separation of the classes.
_CASES = {"H": (0.3, 0.3, 0.2, 0.2), "L": (0.1, 0.1, 0.2, 0.6)}
_READERS = {
    "L": {0.75: 0.0055, 1.5: 0.0055, 2.5: 0.0055},
    "H": {0.75: 0.011, 1.5: 0.03, 2.5: 0.056},
}
_POPULATIONS = (("HL", 0.75), ("LH", 0.75), ("HH", 1.5), ("LH", 1.5), ("LL", 2.5), ("HH", 2.5))
_SIZES = ((4, 50, 50), (4, 15, 60), (8, 25, 25))  # readers, positives, negatives


class Study:
    """One cell of the grid. Every modality, and the model, is as good as the mean reader."""

    def __init__(self, structure, shift, readers, m, n):
        self.shift, self.readers = shift, readers
        self.cases, self.between = _CASES[structure[0]], _READERS[structure[1]][shift]
        self.positive = np.arange(m + n) < m
        self.rng = np.random.default_rng(zlib.crc32(f"{structure, shift, readers, m, n}".encode()))
        self.auc = ndtr(shift / np.sqrt(2 + 4 * self.between))

    def _normal(self, variance, *shape):
        return np.sqrt(variance) * self.rng.standard_normal(shape)

    def draw(self, modalities):
        """Ratings by modality, reader and case; and a model's scores of the same cases."""
        t, r, n = modalities, self.readers, len(self.positive)
        case = self._normal(self.cases[0], n)
        shapes = ((t, 1, n), (r, n), (t, r, n))
        noise = sum(
            self._normal(v, *shape) for v, shape in zip(self.cases[1:], shapes, strict=True)
        )
        skill = self._normal(self.between, r, 2) + self._normal(self.between, t, r, 2)
        ratings = case + noise + skill[..., 1 * self.positive] + self.shift * self.positive
        model = case + self._normal(1 - self.cases[0], n) + 2**0.5 * ndtri(self.auc) * self.positive
        return ratings, model

    def analyse(self, **columns):
        shape = self.readers, len(self.positive)
        reader, case = np.indices(shape).reshape(2, -1)
        ratings = {name: np.broadcast_to(own, shape).ravel() for name, own in columns.items()}
        return rw.reader_study(self.positive[case], ratings, reader=reader, case=case)

    def with_ratings(self):
        (a, b, c), model = self.draw(3)
        two, three = self.analyse(a=a, b=b, model=model), self.analyse(a=a, b=b, c=c)
        auc = two.auc("a")
        return {
            "Mean AUC covered": auc.low <= self.auc <= auc.high,
            "Two modalities": two.overall.pvalue < 0.05,
            "Three modalities": three.overall.pvalue < 0.05,
            "Model": two.pair("model", "a").pvalue < 0.05,
        }

    def with_calls(self):
        """The readers differ in their thresholds too."""
        (a, b), model = self.draw(2)
        cut, spread = 0.6 * self.shift, 0.3
        thresholds = cut + self._normal(spread**2, self.readers, 1)
        found = self.analyse(a=a > thresholds, b=b > thresholds, model=model)
        truth = ndtr((self.shift - cut) / np.sqrt(1 + 2 * self.between + spread**2))
        rate = found.rate("sensitivity", "a")
        return {
            "Mean sensitivity covered": rate.low <= truth <= rate.high,
            "Two sensitivities": found.pair("a", "b", "sensitivity").pvalue < 0.05,
            "Model against calls": found.pair("model", "a").pvalue < 0.05,
        }


def main(replicates=2000):
    rows = []
    for size in _SIZES:
        rates = []
        for structure, shift in _POPULATIONS:
            study = Study(structure, shift, *size)
            found = [study.with_ratings() | study.with_calls() for _ in range(replicates)]
            rates.append(np.mean([[*each.values()] for each in found], axis=0))
        cells = [f"{100 * own.mean():.1f} ({span(own)})" for own in np.transpose(rates)]
        rows.append(["{}; {} + {}".format(*size), *cells])
    print("\nPer cent: the mean and the range over six populations. Tests are of no difference.")
    print_table(["Readers; cases", *found[0]], rows)
