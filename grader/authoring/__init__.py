"""Tools for instructors: a new course, a drafted rubric, lint and the students' kit."""
