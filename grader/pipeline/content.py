"""What tells one piece of handed-in work from another."""

import hashlib

from grader.files import file_digest
from grader.intake.model import Submission


def content_hash(submission: Submission) -> str:
    """Of the student's own files, whatever they are called."""
    digests = []
    for path in (path for name, path in submission.files.items() if name not in submission.shared):
        try:
            digests.append(file_digest(path))
        except OSError:
            digests.append("unreadable")
    return hashlib.sha256(" ".join([*sorted(digests), submission.link or ""]).encode()).hexdigest()
