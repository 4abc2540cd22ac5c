"""What changed between two versions of a build file: a version literal, or anything else."""

import re
from collections.abc import Iterator, Sequence

from scopeguard.dependencies.model import Span, Statement, VersionLiteral
from scopeguard.dependencies.values import grouped
from scopeguard.dependencies.versions import exact, is_earlier_major, is_major
from scopeguard.dependencies.wording import step, versions
from scopeguard.errors import Unreadable
from scopeguard.formats.document import spanning
from scopeguard.git.blobs import diff_lines
from scopeguard.model import Observation

MAX_VARIABLES = 200  # each takes a search of the repository
# Without one of these a build still succeeds, but finds no tests or reports less.
TOOL = (
    r"(?i)test|spock|cucumber|spe[ck]|unit|cover|analy[sz]|lint|sonar|stylecop|roslynator"
    r"|error.?prone|nullaway|check|engine|runner|adapter|generator|reqnroll|expecto|fixie"
)
# A snapshot, by name or by its time, or a commit: JitPack builds any, a fork's too.
UNRELEASED = r"(?i)snapshot|-\d{8}\.\d{6}-\d|(?:^|[-.+]g?)(?=\d*[a-f])[0-9a-f]{7,}(?![a-z])"
# Words that say where packages come from. They choose a finding's kind, never whether it asks.
SOURCE = (
    r"(?im)repositories|restore\w*sources|distributionUrl|systemPath|dependency_links|^source\b"
    r"|\b(?:git|github|path|source):"
)


def compare_builds(old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[Observation]:
    gone, come = _unmatched(old, new)
    pairs = list(zip(_others(old, gone), _others(new, come), strict=True))
    changed = (
        each for was, now in pairs if _written(was) != _written(now) for each in now.literals
    )
    if sum(not literal.is_package for literal in changed) > MAX_VARIABLES:
        raise Unreadable(f"It changes more than the limit of {MAX_VARIABLES} variables.")
    for was, now in pairs:
        for before, after in zip(was.literals, now.literals, strict=True):
            if seen := _version_change(before, after):
                yield seen._replace(old=was.lines, new=now.lines)
    if all(_written(was) == _written(now) for was, now in pairs):
        for was, now in (pair for pair in pairs if pair[0].hash != pair[1].hash):
            message = "Changed hash at the same version."
            yield Observation("hash", message, now.subject, was.lines, now.lines)

    known = set(_packages(old))
    kept = _packages([new[position] for position in come])
    removed = []
    for position in gone:
        if _is_dropped(statement := old[position], kept):
            name, version = statement.literals[0].name, versions(statement.literals)
            message = f"Removed dependency: {name} {version}."
            yield Observation("dropped", message, name, old=statement.lines)
        else:
            removed.append(position)
    before_edit, after_edit = _edits(old, removed, gone), _edits(new, come, come)
    for edit in before_edit | after_edit:
        yield from _edit(edit[1], before_edit.get(edit, []), after_edit.get(edit, []), known)


def _unmatched(old: Sequence[Statement], new: Sequence[Statement]) -> tuple[list[int], list[int]]:
    """The positions of the statements that only one side has, versions aside."""
    texts = (
        [ascii((each.text, [literal.name for literal in each.literals])) for each in side]
        for side in (old, new)
    )
    changes = list(diff_lines(*texts))
    gone, come = (
        [line.number - 1 for line in changes if line.sign == sign and line.number] for sign in "-+"
    )
    return gone, come


def _others(statements: Sequence[Statement], positions: list[int]) -> list[Statement]:
    left_out = set(positions)
    return [each for position, each in enumerate(statements) if position not in left_out]


def _edits(
    statements: Sequence[Statement], positions: list[int], unmatched: list[int]
) -> dict[tuple[int, str], list[Statement]]:
    """One edit is the statements on one subject that follow the same number of matched ones."""
    matched_before = {position: position - count for count, position in enumerate(unmatched)}
    edits: dict[tuple[int, str], list[Statement]] = {}
    for position in positions:
        statement = statements[position]
        edits.setdefault((matched_before[position], statement.subject), []).append(statement)
    return edits


def _edit(
    subject: str, was: list[Statement], now: list[Statement], known: set[str]
) -> Iterator[Observation]:
    replaced = grouped((each.name, each) for statement in was for each in statement.literals)
    old_lines, new_lines = (spanning(each.lines for each in side) for side in (was, now))
    only_new = not was
    for statement in now:
        brings_new = False
        also = () if statement.droppable else ("build",)
        for literal in statement.literals:
            if literal.is_package and literal.name not in known:
                message = f"New dependency: {literal.name} {versions([literal])}."
                # Its statement may say more, so a lower level for `new` must not hide that.
                yield Observation("new", message, literal.name, new=statement.lines, also=also)
                brings_new = True
            elif literal.is_package and literal.name in replaced:
                seen = _version_change(replaced[literal.name][0], literal)
                if seen and seen.kind != "minor":
                    yield seen._replace(old=old_lines, new=statement.lines)
        only_new = only_new and brings_new
    if not only_new:
        verb = "changed" if was and now else "added" if now else "removed"
        message = f"Build instructions{subject and ' for '}{subject} were {verb}."
        is_source = any(re.search(SOURCE, f"{subject}\n{each.text}") for each in (*was, *now))
        kind, also = ("source", ("build",)) if is_source else ("build", ())
        yield Observation(kind, message, subject, old_lines, new_lines, also=also)


def _version_change(was: VersionLiteral, now: VersionLiteral) -> Observation | None:
    if was.version == now.version:
        return None
    try:
        role = now.role()
    except Unreadable:  # some other file names the variable, and what it does with it is unknown
        role = "other"
    if role == "own" and re.fullmatch(r"(?:\w[\w.+-]*)?", now.version):
        return None
    before, after = versions([was]), versions([now])
    change = f"{now.name} from {before} to {after}"
    if role != "dependency":
        doubt = " It is not used as a dependency's version alone." if exact(now.version) else ""
        return Observation("build", f"Changed {change}.{doubt}", now.name)
    kind = _range_step(was.span, now.span) if was.span and now.span else _exact_step(was, now)
    if kind in ("floating", "build"):
        also = () if was.version.split(".")[0] == now.version.split(".")[0] else ("major",)
        return Observation(
            kind, f"Changed {change}, and one of those is no fixed version.", now.name, also=also
        )
    return Observation(kind, step(kind, now.name, before, after), now.name)


def _range_step(was: Span, now: Span) -> str:
    if is_major(now, [was]):
        return "major"
    return "downgrade" if is_earlier_major(now, [was]) else "minor"


def _exact_step(was: VersionLiteral, now: VersionLiteral) -> str:
    """Any step back counts, because an older plugin or test engine can find no tests at all."""
    # `[1.2]` is a range of one version.
    before, after = (exact(re.sub(r"^\[(.*)\]$", r"\1", each.version)) for each in (was, now))
    if not now.version or "$" in now.version:  # something else now decides the version
        return "build"
    if not after or re.search(UNRELEASED, now.version):
        return "floating"
    if not before:
        return "build"
    if after.numbers[0] > before.numbers[0]:
        return "major"
    # To NuGet, any word after the numbers makes an earlier version of them.
    is_other_build = after.numbers == before.numbers and after.flavour not in ("", before.flavour)
    return "downgrade" if after < before or is_other_build else "minor"


def _is_dropped(statement: Statement, kept: set[str]) -> bool:
    names = _packages([statement])
    return statement.droppable and not any(n in kept or re.search(TOOL, n) for n in names)


def _packages(statements: Sequence[Statement]) -> set[str]:
    return {each.name for statement in statements for each in statement.literals if each.is_package}


def _written(statement: Statement) -> list[str]:
    return [literal.version for literal in statement.literals]
