"""What follows the status: the comment, and a new run of verify. Neither can change a verdict."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property

from scopeguard.gates.github.api import ApiError, Denied, NotFound
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.judging import JudgedPull
from scopeguard.gates.github.pulls import login
from scopeguard.model import count
from scopeguard.report import render

MARKER = "<!-- scopeguard -->"
# These are worth less than the statuses of the hour's later runs.
MAX_REQUESTS_USED = 700
MIN_REQUESTS_LEFT = 100


class FollowUp:
    def __init__(self, job: Job) -> None:
        self._job = job

    def run(self, worst_first: Sequence[JudgedPull]) -> Iterator[str]:
        """Yields what could not be done."""
        pulls: dict[int, JudgedPull] = {}
        for each in worst_first:
            if not each.in_queue:
                pulls.setdefault(each.pull.number, each)
        steps = [(self._run_verify_again, "verify was not run again", "actions: write")]
        if self._job.comment:
            steps.append((self._update_comment, "no comment was posted", "pull-requests: write"))
        for done, (number, judged) in enumerate(pulls.items()):
            if not self._can_afford():
                skipped = count(len(pulls) - done, "pull request")
                yield f"To spare GitHub's rate limit, {skipped} got a status and no comment."
                return
            for step, outcome, permission in steps:
                try:
                    step(judged)
                except Denied:
                    yield f"On #{number}, {outcome}: that needs {permission}."
                except ApiError as error:
                    yield f"On #{number}, {outcome}. {error}"

    def _can_afford(self) -> bool:
        allowance = self._job.api.allowance
        has_enough = allowance.left is None or allowance.left > MIN_REQUESTS_LEFT
        return has_enough and allowance.used < MAX_REQUESTS_USED

    def _update_comment(self, judged: JudgedPull) -> None:
        """A pull request that never had a finding above a note gets no comment."""
        api, pull, report = self._job.api, judged.pull, judged.report
        body = f"{MARKER}\n{render(report, 'markdown', judged.view)}\nJudged at {pull.head}.\n"
        comments = f"{self._job.path}/issues/{pull.number}/comments"
        ours = [
            comment
            for comment in api.items(comments)
            # Anyone can write the marker.
            if (comment.get("body") or "").startswith(MARKER) and login(comment["user"]) == self._us
        ]
        if ours and ours[0]["body"].strip() != body.strip():
            api.send("PATCH", f"{self._job.path}/issues/comments/{ours[0]['id']}", {"body": body})
        elif not ours and any(finding.level != "note" for finding in report.findings):
            api.send("POST", comments, {"body": body}, repeatable=False)

    @cached_property
    def _us(self) -> str:
        """If the host does not say, the token is taken to be the job's own."""
        try:
            viewer = self._job.api.query("query { viewer { login } }").get("viewer")
        except Denied:
            viewer = None
        return login(viewer or {"login": "github-actions[bot]"})

    def _run_verify_again(self, judged: JudgedPull) -> None:
        """An approval can let verify pass. A run of its own would leave the failed one standing."""
        is_approved = any(finding.approved_by for finding in judged.report.findings)
        if not (judged.report.tests and judged.reviews and is_approved):
            return
        actions = f"{self._job.path}/actions"
        query = f"head_sha={judged.pull.head}&status=failure"
        try:
            runs = self._job.api.get(f"{actions}/workflows/scopeguard-verify.yml/runs?{query}")
        except NotFound:
            return
        approved_at = max(review.time for review in judged.reviews)
        for run in runs["workflow_runs"]:
            if datetime.fromisoformat(run["run_started_at"]) <= approved_at:
                self._job.api.send("POST", f"{actions}/runs/{run['id']}/rerun", {}, False)
