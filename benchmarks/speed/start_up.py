"""Start-up: a whole process that imports and computes one AUC of four rows"""

import subprocess
import sys

from benchmarks.harness import Case

ROWS = (4,)
IN_PROCESS = False
_DATA = "np.array([0, 1, 0, 1]), np.array([1.0, 2.0, 3.0, 4.0])"


def cases(_):
    numpy_alone = {"import numpy": _process("print(0.75)")}
    yield Case("import rocwise", _process("import rocwise; print(0.75)"), yardsticks=numpy_alone)
    yield Case(
        "import, and one AUC",
        _process(f"import rocwise; print(rocwise.roc_auc({_DATA}))"),
        {"scikit-learn": _process(f"import sklearn.metrics as m; print(m.roc_auc_score({_DATA}))")},
        yardsticks=numpy_alone,
    )


def _process(code):
    command = [sys.executable, "-c", f"import numpy as np; {code}"]
    return lambda: float(subprocess.check_output(command))
