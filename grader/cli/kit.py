"""`grade kit`: build what students get."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="*", help="the assignments; default: all")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("kit.zip"),
        metavar="PATH",
        help="a zip or a new folder; default: kit.zip",
    )


def run(arguments: argparse.Namespace) -> int:
    from grader.authoring.kit import build_kit, write_kit
    from grader.course.folder import find_course

    kit = build_kit(find_course(), arguments.names)
    write_kit(kit, arguments.out)
    for name in kit.files:
        hidden = kit.concealed.get(Path(name).stem) if name.startswith("rubrics/") else None
        print(f"  {name}  (points only: {', '.join(hidden)})" if hidden else f"  {name}")
    print(f"Wrote {arguments.out}. Students run: grade check FILE --kit {arguments.out.name}")
    return 0
