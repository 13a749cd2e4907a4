"""Run the installed scikit-learn's own tests of its ranking metrics against rocwise.sklearn.

    python tests/sklearn_api/upstream_suite.py [pytest options]

Our six functions take the place of scikit-learn's before its test modules are imported. Only the
tests that name one of them are run, and the last line says how many really called ours.
"""

import functools
import inspect
import os
import re
import sys

import pytest

NAMES = (
    "roc_auc_score",
    "roc_curve",
    "precision_recall_curve",
    "average_precision_score",
    "det_curve",
    "auc",
)
MODULES = ("test_ranking", "test_common", "test_classification", "test_score_objects")
# The names, and the short forms under which scikit-learn's tests list their variants.
MENTION = re.compile("|".join([*NAMES[:-1], r"\bauc\(", "roc_auc", "average_precision"]))
KNOWN_DIFFERENCES = {
    "test_scoring_is_not_metric": "scikit-learn recognises only its own metrics by their module",
}


class Substitute:
    """A pytest plugin."""

    def __init__(self):
        self.calls = 0
        self.tests_that_called = 0

    def pytest_configure(self):
        import sklearn.metrics

        import rocwise.sklearn

        for name in NAMES:
            theirs, ours = getattr(sklearn.metrics, name), self._counted(rocwise.sklearn, name)
            for module_name, module in list(sys.modules.items()):
                if module_name.startswith("sklearn.") and vars(module).get(name) is theirs:
                    setattr(module, name, ours)
            for scorer in sklearn.metrics._scorer._SCORERS.values():
                if scorer._score_func is theirs:
                    scorer._score_func = ours

    def _counted(self, module, name):
        function = getattr(module, name)

        @functools.wraps(function)
        def counted(*arguments, **options):
            self.calls += 1
            return function(*arguments, **options)

        # Scorers are pickled, which finds a function by its module and name.
        counted.__module__ = "sklearn.metrics"
        return counted

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if _concerns_us(item)]
        for item in items:
            if reason := KNOWN_DIFFERENCES.get(item.name):
                item.add_marker(pytest.mark.xfail(reason=reason))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self):
        before = self.calls
        try:
            return (yield)
        finally:
            self.tests_that_called += self.calls > before

    def pytest_unconfigure(self):
        print(f"{self.tests_that_called} tests called rocwise.sklearn, {self.calls} times in all")


def _concerns_us(item):
    parameters = repr(getattr(getattr(item, "callspec", None), "params", ""))
    # With array API dispatch on, scikit-learn returns the caller's kind of array. We never do.
    if "array_api" in item.originalname:
        return False
    return MENTION.search(parameters) or _mentions(item.function)


@functools.cache
def _mentions(function):
    return MENTION.search(inspect.getsource(function))


def main():
    # Options meant for our own suite, such as workers, would run the tests without the plugin.
    os.environ.pop("PYTEST_ADDOPTS", None)
    plugin = Substitute()
    modules = [f"sklearn.metrics.tests.{name}" for name in MODULES]
    options = ["-q", "-c", os.devnull, "-p", "no:cacheprovider", "--disable-warnings"]
    status = pytest.main([*options, "--pyargs", *modules, *sys.argv[1:]], plugins=[plugin])
    return status or int(plugin.tests_that_called == 0)


if __name__ == "__main__":
    sys.exit(main())
