"""`policy`: anything under .scopeguard/. A patch that breaks a file there is blocked."""

from collections.abc import Iterator, Mapping

from scopeguard.git.snapshot import Snapshot
from scopeguard.model import Finding, Kind, Observation, Rule, Touch
from scopeguard.policy.load import stored_policy, stored_task, task_names
from scopeguard.policy.source import InvalidPolicy, Source
from scopeguard.policy.terms import GROUP_KINDS, POLICY_PATH, TASKS_DIRECTORY
from scopeguard.rules import tampering
from scopeguard.rules.case import Case
from scopeguard.rules.groups import check_group

# So that no format has to cut a finding's sentence, and a long value pushes no phrase out of it.
_PHRASES = 6
_PHRASE_WIDTH = 150


def check(case: Case) -> Iterator[Finding]:
    yield from check_group(case, "policy", "A policy file", _read_edit)
    touches = {touch.path: touch for touch, _ in case.covered("policy") if touch.reach != "hidden"}
    if not touches:
        return
    rules = {name: rule for name, rule in case.policy.rules.items() if rule.built_in}
    rules["tampering"] = tampering.RULE  # as it is without a group of that name
    old = {path for path, _ in _mistakes(case.patch.old, rules)}
    for path, error in _mistakes(case.patch.new, rules):
        if path in old and path not in touches:  # not this patch's doing
            continue
        touch = touches.get(path) or touches.get(POLICY_PATH) or next(iter(touches.values()))
        message = f"This would stop every later check. {error}"
        remedy = "Mend it; `scopeguard explain` checks the policy as you edit"
        yield case.finding("policy", touch, Observation("broken", message, path), remedy)


def _read_edit(case: Case, touch: Touch) -> list[Observation] | None:
    """Every edit needs review. This only says what it does, where that can be told."""
    is_task = touch.path.startswith(f"{TASKS_DIRECTORY}/") and touch.path.endswith(".toml")
    if not (touch.is_file and (is_task or touch.path == POLICY_PATH)):
        return None
    from scopeguard.rules.policy_edits import described  # most runs never need it

    try:
        old, new = (Source(touch.path, case.patch.read(oid)) for oid in (touch.old, touch.new))
    except InvalidPolicy:
        return None
    phrases = [
        phrase if len(phrase) <= _PHRASE_WIDTH else f"{phrase[:_PHRASE_WIDTH]}..."
        for phrase in described(old.document, new.document, case.policy.rules)
    ]
    if not phrases:
        return None
    kind = {"add": "added", "delete": "removed"}.get(touch.op, "changed")
    opening = f"The {'task' if is_task else 'policy'} was {kind}"
    return [
        Observation(kind, f"{opening}: {'; '.join(phrases[start : start + _PHRASES])}.")
        for start in range(0, len(phrases), _PHRASES)
    ]


def _mistakes(snapshot: Snapshot, rules: Mapping[str, Rule]) -> Iterator[tuple[str, InvalidPolicy]]:
    try:
        policy = stored_policy(snapshot, "", rules)
    except InvalidPolicy as error:
        yield POLICY_PATH, error
        return
    for name in task_names(snapshot):
        try:
            stored_task(snapshot, name, policy)
        except InvalidPolicy as error:
            yield f"{TASKS_DIRECTORY}/{name}.toml", error


RULE = Rule(
    name="policy",
    description="The policy and its tasks judge every other change.",
    level="review",
    kinds={
        **GROUP_KINDS,
        "broken": Kind("The policy or a task would no longer load.", "block"),
    },
    check=check,
)
