"""Make `0.2.0.pickle.xz`, and what 0.2.0 said of its results. From this folder:

git worktree add released 2b17c89
PYTHONPATH=released/src python make_0_2_0.py
"""

import json
import lzma
import pickle
from pathlib import Path

import rocwise as rw

if __name__ == "__main__":
    import make

    assert rw.__version__ == "0.2.0"
    results = make.curves() | make.points() | make.comparisons() | make.others() | make.analyses()
    for name in ("accumulator, empty", "error"):
        del results[name]
    table = {"site": make.THIRD, "a": make.A}
    results["analysis, labels"] = rw.analyze(table, truth="site", positive=2, negative=0)
    Path("0.2.0.pickle.xz").write_bytes(lzma.compress(pickle.dumps(results)))
    facts = json.dumps(make.facts(results)).encode()
    Path("0.2.0.facts.json.xz").write_bytes(lzma.compress(facts))
