"""What `course.yaml` says of the libraries that students' work is run on."""

from grader.course.spec import Spec


class Environment(Spec):
    pass
