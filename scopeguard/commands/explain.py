"""Says in words what a policy does to a path, and which of its patterns do nothing."""

from collections.abc import Iterator, Sequence

from scopeguard.git.patch import Patch, Reader
from scopeguard.git.revisions import Revision, reference
from scopeguard.git.trees import Entry
from scopeguard.graph.judges import Judges
from scopeguard.judge import judge
from scopeguard.model import FILE
from scopeguard.patterns import Matcher, Pattern
from scopeguard.policy.protection import Cover, protection
from scopeguard.policy.terms import POLICY_PATH, Policy, Task
from scopeguard.rules import scope
from scopeguard.rules.coverage import Covers, cover_for, covers_by_name, exception, standings

_CHUNK = 2000
_READ_INSIDE = {
    "tests": "Edits that only add tests pass.",
    "dependencies": "Where the file can be read, small version changes are notes.",
}


def overview(policy: Policy) -> Iterator[str]:
    allowed = [", ".join(p.text for p in each.patterns) or "nothing" for each in policy.scopes]
    yield f"Allowed: {allowed[0] if allowed else 'every path'}"
    yield f"Owners: {', '.join(policy.owners) or 'CODEOWNERS, or anyone with write permission'}"
    width = max(map(len, policy.rules))
    for rule in dict.fromkeys([*policy.groups, *policy.rules]):
        reason = ""
        if rule in policy.groups:
            reason = policy.groups[rule].reason or policy.rules[rule].description
        yield f"  {policy.levels[rule]:6}  {rule:{width}}  {reason}".rstrip()


def explain_path(reader: Reader, policy: Policy, path: str, directory: bool) -> Iterator[str]:
    for each in policy.scopes:
        if refusal := scope.refusal(policy, each, path, directory):
            yield f"{policy.levels['scope']}  scope  {refusal[0].removesuffix('.')}. {refusal[1]}"
        else:
            pattern = scope.matcher(each).match(path, directory)["allow"]
            yield f"allowed by {policy.cite(pattern, path)}"
    covers = covers_by_name(protection(policy), path, directory)
    lines = [line for name, c in covers.items() for line in _explain_cover(policy, name, c, path)]
    if not directory:
        lines += [
            *_chains(reader, policy, path, covers),
            *_other_roles(reader, policy, path, covers),
        ]
    yield from lines
    if not lines:
        off = [name for name in policy.groups if not policy.is_on(name)]
        yield "not protected" + (f" (off in [levels]: {', '.join(off)})" if off else "")


def _explain_cover(policy: Policy, name: str, cover: Cover, path: str) -> Iterator[str]:
    where = policy.cite(cover.pattern, path)
    if cover.excepted and cover.is_built_in and name == "tests":
        return  # it only narrows the pattern before it
    if cover.excepted:
        yield f"excepted from {name} by {where}"
        return
    group = policy.groups[name]
    yield f"{policy.levels[name]}  {name}  Protected by {where}"
    if cover.keys:
        yield f"  Only these keys: {', '.join(cover.keys)}"
    if cover.always:
        yield "  Every op needs approval."
        return
    if group.permit:
        yield f"  Permitted without approval: {', '.join(sorted(group.permit))}."
    if name in _READ_INSIDE and (name != "tests" or "add" in group.permit):
        yield f"  {_READ_INSIDE[name]}"


def _chains(reader: Reader, policy: Policy, path: str, covers: Covers) -> Iterator[str]:
    graph = Judges(reader.snapshot(reference(reader.repo, "HEAD")), reader.survey, policy)
    for standing in standings(graph, path, covers, is_settled=False):
        rule = standing.rule
        if policy.is_on(rule) and not exception(rule, covers) and cover_for(path, standing, covers):
            yield f"{policy.levels[rule]}  {rule}  Reached by {' → '.join(standing.chain)}"


def _other_roles(reader: Reader, policy: Policy, path: str, known: Covers) -> Iterator[str]:
    """Links and tests inside a file protect it too. Judging a made-up edit on HEAD finds them."""
    head = reference(reader.repo, "HEAD")
    edit = {path: Entry(FILE, reader.repo.write_blob(b"\0"))}
    tree = reader.trees.overlay(reader.snapshot(head).tree, edit)
    report = judge(Patch(reader, Revision("HEAD", head), tree, head, committed=False), policy)
    roles = {
        (f.level, f.rule, f.path, f"Reached by {' → '.join(f.chain)}" if f.chain else f.basis): None
        for f in report.findings
        if f.basis and not (f.chain and f.path == path)
    }
    for level, rule, name, basis in roles:
        if rule in policy.groups and (name != path or rule not in known):
            alias = "" if name == path else f"As {name}, through a link. "
            yield f"{level}  {rule}  {alias}{basis}"


def unmatched_patterns(
    policy: Policy, tasks: Sequence[Task], files: Sequence[str]
) -> Iterator[str]:
    """The user's own patterns that match none of the tracked files: often a misspelling."""
    lists = [each.patterns for each in policy.scopes]
    for group in policy.groups.values():
        lists += [group.paths, group.always, tuple(file for file, _ in group.keys)]
    idle = [pattern for found in lists for pattern in found if pattern.source == POLICY_PATH]
    for task in tasks:
        idle += [*task.unprotect, *(p for each in task.scopes for p in each.patterns)]
        policy = policy.under(task, may_widen=False)  # for the places of its patterns
    for start in range(0, len(files), _CHUNK):
        idle = _still_idle(idle, files[start : start + _CHUNK])
    for pattern in idle:
        yield f"{policy.place(pattern)}: '{pattern.text}' matches no tracked file."


def _still_idle(patterns: list[Pattern], files: Sequence[str]) -> list[Pattern]:
    if not patterns:
        return []
    matcher = Matcher({pattern: [pattern] for pattern in patterns})
    hits = zip(files, matcher.restricted(files), matcher.permitted(files), strict=True)
    used = {pattern for file, *any_hit in hits if any(any_hit) for pattern in matcher.match(file)}
    return [pattern for pattern in patterns if pattern not in used]
