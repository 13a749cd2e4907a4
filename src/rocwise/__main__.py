"""`python -m rocwise` is the command."""

import sys

from rocwise.cli import main

if __name__ == "__main__":
    sys.exit(main())
