"""Run the examples of every array function, and of the drop-in, with only what is installed."""

import doctest
import importlib
import pkgutil
import sys
from importlib.metadata import distributions

import rocwise.sklearn
import rocwise.stats

installed = {each.name.lower() for each in distributions()}
assert installed == {"narwhals", "numpy", "rocwise", "scipy"}, installed

# What these are for is another library: a figure, a page, a data frame or an estimator.
OTHERS = ("plot", "embed", "to_pandas", "to_polars")
names = [each.name for each in pkgutil.walk_packages(rocwise.stats.__path__, "rocwise.stats.")]
names += [f"rocwise.sklearn.{name}" for name in ("curves", "points", "scores")]
runner = doctest.DocTestRunner()
for name in names:
    for example in doctest.DocTestFinder().find(importlib.import_module(name)):
        if not example.name.endswith(OTHERS):
            runner.run(example)
print(f"With NumPy, SciPy and narwhals alone: {runner.failures} of {runner.tries} examples failed.")
sys.exit(runner.failures > 0 or runner.tries < 100)
