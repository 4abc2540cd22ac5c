"""For `doctor`: whether GitHub's settings let the gate run, and make it binding. It only reads."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote

from scopeguard.gates.github.api import Api, Denied, NotFound
from scopeguard.gates.github.requirements import (
    APPLY_EVENT_POLICY,
    APPLY_RULESET,
    EVENTS,
    required_checks,
    workflow_path,
)
from scopeguard.gates.problem import Problem

_REMOTE = r"(?:\w+://)?(?:[^@/]+@)?(?P<host>[^/:]+)(?::\d+)?[:/](?P<name>[^/]+/[^/]+?)(?:\.git)?/?"
_IN_SETTINGS = "Mend it in Settings > Rules > Rulesets."


def locate(remote: str, environment: Mapping[str, str]) -> tuple[str, str] | None:
    """The API's URL and OWNER/NAME. A token goes only to github.com, or to a host that is named."""
    found = re.fullmatch(_REMOTE, remote)
    name = environment.get("GITHUB_REPOSITORY") or (found and found["name"])
    if name and (url := environment.get("GITHUB_API_URL")):
        return url.rstrip("/"), name
    if found and found["host"] == "github.com":
        return "https://api.github.com", found["name"]
    if found and found["host"] == environment.get("GH_HOST"):
        return f"https://{found['host']}/api/v3", found["name"]
    return None


def host_problems(remote: str, patterns: Sequence[str], has_verify: bool) -> Iterator[Problem]:
    """`patterns` is the Action's input `branches`."""
    token = (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or "").strip()
    place = locate(remote, os.environ)
    if not (token and place):
        remedy = "Run: GH_TOKEN=$(gh auth token) scopeguard doctor"
        if not place:
            remedy = "Point origin at GitHub. For GitHub Enterprise, set GH_HOST too."
        yield Problem("github-not-asked", "GitHub's settings were not checked.", remedy, True)
        return
    host = _Settings(Api(place[0], "", token), place[1])
    yield from _unless_denied("event policies", host.event_policies)
    yield from _unless_denied("view of CODEOWNERS", host.code_owners)
    for branch in host.guarded(patterns):
        yield from _unless_denied(f"files on {branch}", partial(host.workflows, branch))
        yield from _unless_denied(f"rules for {branch}", partial(host.rules, branch, has_verify))


def _unless_denied(what: str, check: Callable[[], Iterator[Problem]]) -> Iterator[Problem]:
    try:
        yield from check()
    except Denied as error:
        message = f"GitHub's {what} could not be read. {error}"
        yield Problem("github-unreadable", message, "Use an administrator's token.")


class _Settings:
    def __init__(self, api: Api, repository: str) -> None:
        self._api = api
        self._path = f"/repos/{repository}"
        self._repository = api.get(self._path)
        self._default: str = self._repository["default_branch"]

    def guarded(self, patterns: Sequence[str]) -> list[str]:
        """With no pattern the gate posts everywhere, and matters where a branch is protected."""
        query = {} if patterns else {"protected": "true"}
        names = (each["name"] for each in self._api.items(f"{self._path}/branches", **query))
        wanted = (n for n in names if any(fnmatchcase(n, each) for each in patterns or ["*"]))
        return list(dict.fromkeys([self._default, *wanted]))

    def workflows(self, branch: str) -> Iterator[Problem]:
        effects = {"relay": "neither an approval nor its dismissal reaches the gate"}
        if branch == self._default:
            effects["gate"] = "no status is posted"
        for name, effect in effects.items():
            try:
                self._api.get(f"{self._path}/contents/{workflow_path(name)}?ref={quote(branch)}")
            except NotFound:
                message = f"On GitHub, {branch} lacks {workflow_path(name)}, so {effect}."
                yield Problem(f"no-{name}", message, f"Merge that file into {branch}.")

    def rules(self, branch: str, has_verify: bool) -> Iterator[Problem]:
        try:
            rules = list(self._api.items(f"{self._path}/rules/branches/{quote(branch)}"))
        except Denied:
            if not self._repository["private"]:
                raise
            yield Problem(
                "no-rulesets",
                f"GitHub shows no rules for {branch}. On the Free plan a private repository has "
                "none, so the status is only advice.",
                "Make the repository public, or change the plan; or use an administrator's token.",
            )
            return
        checks = [rule["parameters"] for rule in rules if rule["type"] == "required_status_checks"]
        required = {each["context"] for rule in checks for each in rule["required_status_checks"]}
        classic = self._api.get(f"{self._path}/branches/{quote(branch)}").get("protection", {})
        by_classic = classic.get("required_status_checks", {}).get("contexts", [])
        for name in required_checks(has_verify):
            if name not in required and name not in by_classic:
                is_new = not checks and branch == self._default
                message = f"No rule requires the check {name} on {branch}, so it stops nothing."
                remedy = f"Run: {APPLY_RULESET}" if is_new else _IN_SETTINGS
                yield Problem("not-required", message, remedy)
        if "Post the status" in required:
            message = f"{branch} requires the gate's job, which an approval does not run again."
            yield Problem("job-required", message, "Require only the status scopeguard.")
        if "scopeguard" in required:
            yield from _loose_rules(branch, rules)
            yield from self._bypasses(branch, rules)

    def _bypasses(self, branch: str, rules: Sequence[Any]) -> Iterator[Problem]:
        for number in sorted(
            {r["ruleset_id"] for r in rules if r["type"] == "required_status_checks"}
        ):
            ruleset = self._api.get(f"{self._path}/rulesets/{number}")
            if actors := [each["actor_type"] for each in ruleset.get("bypass_actors") or ()]:
                message = f"On {branch}, these may bypass {ruleset['name']}: {', '.join(actors)}."
                yield Problem("bypass", message, "Make sure that no agent is among them.", True)

    def event_policies(self) -> Iterator[Problem]:
        for name, events in EVENTS.items():
            lists = list(self._allow_lists(workflow_path(name)))
            for policy, allowed in lists:
                if blocked := [event for event in events if event not in allowed]:
                    message = (
                        f"The event policy {policy} keeps {', '.join(blocked)} from the {name}."
                    )
                    remedy = "Allow each of them in Settings > Actions > Policies."
                    yield Problem("event-blocked", message, remedy)
            if name == "gate" and not lists and not self._repository["private"]:
                message = "GitHub blocks pull_request_target here, so a push gets no status."
                yield Problem("no-event-policy", message, f"Run: {APPLY_EVENT_POLICY}")

    def _allow_lists(self, workflow: str) -> Iterator[tuple[str, list[str]]]:
        for policy in self._active_policies:
            paths = (policy.get("conditions") or {}).get("workflow_path") or {}
            included, excluded = (
                any(each == "~ALL" or fnmatchcase(workflow, each) for each in patterns)
                for patterns in (paths.get("include") or ["~ALL"], paths.get("exclude", ()))
            )
            for rule in policy.get("rules", ()) if included and not excluded else ():
                if rule["type"] == "restrict_action_events":
                    yield policy["name"], rule["parameters"]["allowed_events"]

    @cached_property
    def _active_policies(self) -> list[Any]:
        """The list may leave out each one's rules."""
        path = f"{self._path}/actions/policies"
        try:
            listed = self._api.get(f"{path}?per_page=100")["policies"]
        except NotFound:
            if self._repository["private"]:  # an older GitHub Enterprise has none
                return []
            raise
        active = (policy for policy in listed if policy["enforcement"] == "active")
        return [p if "rules" in p else self._api.get(f"{path}/{p['id']}") for p in active]

    def code_owners(self) -> Iterator[Problem]:
        try:
            errors = self._api.get(f"{self._path}/codeowners/errors")["errors"]
        except NotFound:  # there is no such file
            return
        for error in errors:
            message = f"{error['path']}:{error['line']}: GitHub says: {error['kind']}."
            yield Problem("codeowners-error", message, error.get("suggestion") or "Mend that line.")


def _loose_rules(branch: str, rules: Sequence[Any]) -> Iterator[Problem]:
    kinds = {rule["type"] for rule in rules}
    settings = (rule.get("parameters") or {} for rule in rules)
    is_strict = any(each.get("strict_required_status_checks_policy") for each in settings)
    if not (is_strict or "merge_queue" in kinds):
        message = f"{branch} takes branches that are not up to date, whose verdict may have aged."
        yield Problem("not-up-to-date", message, _IN_SETTINGS)
    if "pull_request" not in kinds:
        message = f"{branch} needs no pull request, so a pass against another base will do."
        yield Problem("no-pull-request", message, _IN_SETTINGS)
    if "non_fast_forward" not in kinds:
        message = f"{branch} takes force pushes, which can bring back an older policy."
        yield Problem("force-pushes", message, _IN_SETTINGS)
