"""`python -m grader` is `grade`, for when pip's folder of programs is not on PATH."""

import sys

from grader.cli import main

if __name__ == "__main__":
    sys.exit(main())
