"""The example workbook to a Word or an Excel file, as whole processes

There is no peer: the yardstick is the plain command. The Word file is to take under 3 seconds.
"""

import tempfile
from pathlib import Path

from benchmarks.harness import Case
from benchmarks.speed.commands import command

ROWS = (180,)
IN_PROCESS = False
_WORKBOOK = Path(__file__).parents[2] / "examples" / "sepsis_synthetic.xlsx"
_CLASSES = ("--truth=最終診断", "--positive=敗血症", "--negative=非敗血症")


def cases(_):
    plain = [_WORKBOOK, *_CLASSES, "--score=PCT", "--score=CRP", "--score=Alb", "--lower=Alb"]
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            "Word, in English": [f"--report={folder}/paper.docx"],
            "Word, in Japanese": [f"--report={folder}/paper.docx", "--lang=ja"],
            "Excel": [f"--report={folder}/tables.xlsx"],
        }
        for name, more in jobs.items():
            yield Case(name, command([*plain, *more]), yardsticks={"plain": command(plain)})
