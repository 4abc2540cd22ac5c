"""Which head a reviewer saw, and against which base. When unsure, the approval lapses."""

from datetime import timedelta

from scopeguard.gates.github.history import History
from scopeguard.gates.github.pulls import Pull, Review

# What changed this shortly before a review may have changed behind the reviewer's open page.
TIME_TO_NOTICE = timedelta(seconds=60)
CLOCK_SKEW = timedelta(seconds=2)  # between GitHub's own records

_UNSURE = "GitHub's records do not show which commit was reviewed. Approve again."


class Lapsed(Exception):
    """Why an approval does not count: the end of a sentence, and what to do."""


def reviewed_head(review: Review, pull: Pull, history: History) -> str:
    pushes = history.pushes
    if pushes is None:
        raise Lapsed(
            "the token cannot read who pushed to the fork. "
            "Give the Action a read-token that can, or sign with `scopeguard approve`."
        )
    earlier = [push for push in pushes if push.time < review.time]
    later = [push for push in (*pushes, *history.force_pushes) if push.time >= review.time]
    if review.commit is None or not earlier:
        raise Lapsed(_UNSURE)

    if review.commit not in (push.after for push in later):
        # No later push explains the review's commit, so it has not moved, unless the log lags.
        log_lags = review.commit == pull.head != pushes[-1].after
        if log_lags or review.commit not in (push.after for push in earlier):
            raise Lapsed(_UNSURE)
        return review.commit

    # GitHub may have moved it. The reviewer saw the head of that moment, if one is beyond doubt.
    previous, following = earlier[-1], later[0]
    too_near = (
        review.time < previous.time + TIME_TO_NOTICE or following.time - CLOCK_SKEW <= review.time
    )
    if too_near or following.before is None or previous.after != following.before:
        raise Lapsed(_UNSURE)
    return following.before


def reviewed_base(review: Review, pull: Pull, history: History, base_tip: str | None) -> str:
    """The base's tip at the time. Against today's, the head could show changes nobody saw."""
    for retarget in history.retargets:
        margin = timedelta() if retarget.by == review.by else TIME_TO_NOTICE
        if not retarget.automatic and retarget.time + margin >= review.time:
            raise Lapsed(f"the base was changed from {retarget.old_base}. Approve again.")
    moves = [retarget for retarget in history.retargets if retarget.time >= review.time]
    branch, tip_now = (moves[0].old_base, None) if moves else (pull.base_branch, base_tip)
    if tip := history.tip_at(branch, review.time, tip_now):
        return tip
    raise Lapsed(f"GitHub's records do not show where {branch} stood. Approve again.")
