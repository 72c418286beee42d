"""Gradescope: write an autograder, and be one, as ``python -m lsqlab.grading.gradescope ROOT``.

The layout is that of docs/specs.md in Gradescope's autograder_samples.
"""

import json
import os
import sys
import zipfile
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

import lsqlab
from lsqlab.grading.archive import entries
from lsqlab.grading.assignment import FORMAT, Assignment, load_assignment, written
from lsqlab.grading.directory import Directory
from lsqlab.grading.feedback import as_text
from lsqlab.grading.marking import Marker
from lsqlab.grading.marks import Marked
from lsqlab.grading.paper import plain
from lsqlab.grading.roster import Person, read_roster
from lsqlab.grading.running import CodeRunner, Isolation
from lsqlab.grading.sandbox import METHODS
from lsqlab.grading.students import one_student
from lsqlab.grading.work import look_at

PACKAGE = Path(lsqlab.__file__).parent
NEEDED = ("algebra", "exact", "exercises", "grading", "numeric", "symbolic")


def write_autograder(assignment: Assignment, path: Path) -> None:
    """The zip to upload. It carries this very lsqlab, so that both mark alike."""
    settings: dict[str, object] = {
        "format": FORMAT,
        "title": assignment.title,
        "variants": assignment.questions[0].variants,
        "questions": [{f"set/{q.id}.md": written(q.marks)} for q in assignment.questions],
    }
    files = {f"set/{question.id}.md": question.source.path for question in assignment.questions}
    if assignment.roster:
        settings["roster"] = name = f"roster{assignment.roster.suffix}"
        files[name] = assignment.roster
    own = [*PACKAGE.glob("*.py"), *(p for part in NEEDED for p in (PACKAGE / part).rglob("*"))]
    for file in own:
        if file.is_file() and "__pycache__" not in file.parts:
            files[f"lsqlab/{file.relative_to(PACKAGE).as_posix()}"] = file
    needs = [need for need in metadata.requires("lsqlab") or () if "extra ==" not in need]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in files.items():
            archive.write(file, name)
        archive.writestr("assignment.yml", yaml.safe_dump(settings, sort_keys=False))
        archive.writestr("requirements.txt", "\n".join(needs) + "\n")
        for name in ("setup.sh", "run_autograder"):
            script = zipfile.ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16
            archive.writestr(script, (PACKAGE / "grading/templates" / name).read_text("utf-8"))


def results(root: Path) -> dict[str, Any]:
    """What belongs in ``results.json``. Marks stay hidden until the instructor publishes them."""
    assignment = load_assignment(root / "source")
    files = [file for entry in entries(root / "submission") for file in look_at(entry, assignment)]
    if not files:
        return {"score": 0, "output": "Not marked: no file was submitted."}
    people = read_roster(assignment.roster).people if assignment.roster else ()
    student = one_student(files, _person(root, Directory(people)), people)
    # A container often has neither sandbox, but there root can keep its files from "nobody".
    methods = (*METHODS, "account") if os.geteuid() == 0 else METHODS
    private = [root / name for name in ("source", "submission", "results")]
    with closing(CodeRunner(Isolation.tested(assignment.code, private, methods))) as runner:
        parts = Marker(assignment, runner, {}).mark(student)
    answered = [f"Q{p.mark.question}{p.mark.label}" for p in parts if p.mark.answer]
    said = [f"Answers found: {', '.join(answered) or 'none'}.", *student.remarks]
    return {
        "score": float(sum(part.mark.value or 0 for part in parts)),
        "output": "\n".join([*said, runner.isolation.refusal]).strip(),
        "output_format": "text",
        "visibility": "visible",
        "tests": [_test(part) for part in parts],
    }


def _person(root: Path, directory: Directory) -> Person | None:
    path = root / "submission_metadata.json"
    users = json.loads(path.read_bytes()).get("users", []) if path.is_file() else []
    known = [str(user.get(field) or "") for user in users for field in ("sid", "email")]
    known = [name for value in known for name in (value.partition("@")[0], value) if name]
    listed = [directory.by_identifier(name) for name in known]
    listed += [directory.named_in(user.get("name", "")) for user in users]
    known += [name for person in listed if person for name in person.identifiers]
    return Person(known[0], identifiers=frozenset(map(plain, known))) if known else None


def _test(part: Marked) -> dict[str, Any]:
    mark = part.mark
    name = f"Q{mark.question}{mark.label} {part.exercise.title}"
    return {
        "name": name if mark.value is not None else f"{name} (not marked: {mark.held})",
        "max_score": float(mark.out_of),
        "output": as_text(part),
        "output_format": "text",
        "visibility": "after_published",
    } | ({} if mark.value is None else {"score": float(mark.value)})


if __name__ == "__main__":
    home = Path(sys.argv[1])
    (home / "results" / "results.json").write_text(json.dumps(results(home), indent=1))
