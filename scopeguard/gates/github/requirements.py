"""What the gate needs GitHub's settings to be. `init` writes them, and `doctor` checks them."""

from typing import Any

STATUS = "scopeguard"
VERIFY_JOB = "scopeguard-verify"
# An event policy is an allow-list, so it must name every event that a workflow runs on.
EVENTS = {
    "gate": ("pull_request_target", "workflow_run", "workflow_dispatch"),
    "relay": ("pull_request_review", "merge_group"),
}

RULESET_PATH = ".scopeguard/github/ruleset.json"
EVENT_POLICY_PATH = ".scopeguard/github/event-policy.json"
# gh fills in the braces from the clone's remote.
APPLY_RULESET = f"gh api -X POST 'repos/{{owner}}/{{repo}}/rulesets' --input {RULESET_PATH}"
APPLY_EVENT_POLICY = (
    f"gh api -X POST 'repos/{{owner}}/{{repo}}/actions/policies' --input {EVENT_POLICY_PATH}"
)


def workflow_path(name: str) -> str:
    return f".github/workflows/scopeguard-{name}.yml"


def required_checks(has_verify: bool) -> list[str]:
    return [STATUS, VERIFY_JOB] if has_verify else [STATUS]


def ruleset(has_verify: bool) -> dict[str, Any]:
    pull_request = {
        "required_approving_review_count": 0,  # the gate asks for one where it is needed
        "dismiss_stale_reviews_on_push": False,  # the gate knows which approvals still hold
        "require_code_owner_review": False,
        "require_last_push_approval": False,
        "required_review_thread_resolution": False,
    }
    checks = {
        "required_status_checks": [{"context": name} for name in required_checks(has_verify)],
        "strict_required_status_checks_policy": True,  # a push to the base wakes no gate
    }
    return {
        "name": "scopeguard",
        "target": "branch",
        "enforcement": "active",
        "bypass_actors": [],
        "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
        "rules": [
            {"type": "deletion"},
            {"type": "non_fast_forward"},
            {"type": "pull_request", "parameters": pull_request},
            {"type": "required_status_checks", "parameters": checks},
        ],
    }


def event_policy() -> dict[str, Any]:
    allowed = {"allowed_events": list(EVENTS["gate"])}
    return {
        "name": "scopeguard",
        "enforcement": "active",
        "conditions": {"workflow_path": {"include": [workflow_path("gate")], "exclude": []}},
        "rules": [{"type": "restrict_action_events", "parameters": allowed}],
    }
