"""What `course.yaml` says of the term's grade."""

from grader.course.spec import Spec


class Term(Spec):
    pass
