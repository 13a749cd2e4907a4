"""`python -m benchmarks`. The work is in `run`, where a fresh process can import it."""

import sys

from benchmarks.run import main

if __name__ == "__main__":
    sys.exit(main())
