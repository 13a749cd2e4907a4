"""A command that rocwise prints means the same once it is pasted into this system's shell."""

import json
import subprocess
import sys

from rocwise.message import for_shell

WORDS = [
    "plain", "", "CRP (mg/dL)", "乳酸　値", "age>=18", "a&echo b|c", "x^2", "it's", 'a "b" & c',
    "low,mid", "%VC", "Neut (%)", "%PATH%", "$HOME", "$(echo a)", "cost ($)", "C:\\my data\\",
    '"', 'a\\"b', "--lower=-log p",
]  # fmt: skip


def test_the_shell_reads_back_each_word(tmp_path):
    script = tmp_path / "echo.py"
    script.write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = for_shell([sys.executable, str(script), *WORDS])
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout) == WORDS
