"""How Canvas, Moodle and Blackboard name the files that they hand over."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

# Canvas: lib/content_zipper.rb. Moodle: mod/assign/classes/downloader.php.
MOODLE = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_)(?:file|onlinetext)(?:_?/|_)"
)
BLACKBOARD = re.compile(r"(?P<head>.+)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?P<rest>_.+|\.txt)")
CANVAS_FILE = r"_(?:(?P<upload>\d+)_.+|text\.html|link\.html)"
CANVAS = re.compile(rf"(?P<name>[^\s.()]*?)_(?P<late>LATE_)?(?P<id>\d+){CANVAS_FILE}")
CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+){CANVAS_FILE}")


@dataclass(frozen=True)
class Sender:
    """Whose file it is, by the platform's own account. A greater `order` was sent later."""

    platform: str
    id: str
    name: str = ""
    late: bool = False
    order: int = 0
    prefix: str = ""
    receipt: bool = False


def senders(paths: list[str]) -> dict[str, Sender]:
    """The sender of each path that a platform named.

    Canvas's pattern is loose enough for ``ps1_2027_01_ann.ipynb`` to fit it, so it is believed
    only where most files fit, and their numbers behave as students' numbers would.

    >>> senders(["student07_LATE_107_9001_ps1 (1).ipynb"]).popitem()[1].id
    '107'
    """
    found = {path: sender for path in paths if (sender := _moodle(path))} or _blackboard(paths)
    if found:
        return found
    found = {path: sender for path in paths if (sender := _canvas(path))}
    ids = {sender.id for sender in found.values()}
    one_name_each = len({(sender.id, sender.name) for sender in found.values()}) == len(ids)
    uploads = len({(sender.id, sender.order) for sender in found.values()})
    varied = uploads <= 4 * len(ids) and (len(ids) > 1 or uploads == len(found) <= 2)
    return found if 2 * len(found) >= len(paths) and one_name_each and varied else {}


def _moodle(path: str) -> Sender | None:
    match = MOODLE.search(path)
    return match and Sender("Moodle", match["id"], match["name"], prefix=match["prefix"])


def _canvas(path: str) -> Sender | None:
    name = PurePosixPath(path).name
    match = CANVAS_ANONYMOUS.fullmatch(name) or CANVAS.fullmatch(name)
    if not match:
        return None
    who = match.groupdict().get("name", "")
    return Sender("Canvas", match["id"], who, bool(match["late"]), int(match["upload"] or 0))


def _blackboard(paths: list[str]) -> dict[str, Sender]:
    matches = {p: m for p in paths if (m := BLACKBOARD.fullmatch(PurePosixPath(p).name))}
    # The assignment's title and a username may both hold "_": the title is what all files share.
    heads = [match["head"].split("_") for match in matches.values()]
    columns = zip(*(head[:-1] for head in heads), strict=False)
    shared = [len(set(column)) == 1 for column in columns]
    title = [*shared, False].index(False)
    return {
        path: Sender(
            "Blackboard",
            "_".join(head[title:]),
            order=int(match["when"].replace("-", "")),
            receipt=match["rest"] == ".txt",
        )
        for (path, match), head in zip(matches.items(), heads, strict=True)
    }
