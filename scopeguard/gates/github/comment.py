"""The one comment that the gate keeps up to date on a pull request."""

from scopeguard.gates.github.api import Denied
from scopeguard.gates.github.job import Job
from scopeguard.gates.github.pulls import Pull, login
from scopeguard.model import Report
from scopeguard.report import render

MARKER = "<!-- scopeguard -->"


def update_comment(job: Job, pull: Pull, report: Report) -> None:
    """A pull request that never had a finding above a note gets no comment."""
    body = f"{MARKER}\n{render(report, 'markdown')}\nJudged at {pull.head}.\n"
    comments = f"{job.path}/issues/{pull.number}/comments"
    marked = [
        each for each in job.api.items(comments) if (each.get("body") or "").startswith(MARKER)
    ]
    if marked:  # anyone can write the marker
        us = _our_login(job)
        marked = [comment for comment in marked if login(comment["user"]) == us]
    if marked and marked[0]["body"].strip() != body.strip():
        job.api.send("PATCH", f"{job.path}/issues/comments/{marked[0]['id']}", {"body": body})
    elif not marked and any(finding.level != "note" for finding in report.findings):
        job.api.send("POST", comments, {"body": body}, repeatable=False)


def _our_login(job: Job) -> str:
    """If the host does not say, the token is taken to be the job's own."""
    try:
        viewer = job.api.query("query { viewer { login } }").get("viewer")
    except Denied:
        viewer = None
    return login(viewer or {"login": "github-actions[bot]"})
