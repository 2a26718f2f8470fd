"""`python -m grader` is `grade`, for when pip's folder of programs is not on PATH."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The grader needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    from grader.cli import main

    sys.exit(main())
