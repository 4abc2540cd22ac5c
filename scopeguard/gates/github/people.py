"""Who may write to the repository, and who is in a team."""

from urllib.parse import quote

from scopeguard.gates.github.api import Denied, NotFound
from scopeguard.gates.github.job import Job


class People:
    """Each question is asked once a run."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._api = job.wide_api
        self._writers: dict[str, bool] = {}
        self._answers: dict[tuple[str, str], bool] = {}
        self.notices: dict[str, str] = {}  # by the owner that could not be looked up

    def can_write(self, person: str) -> bool:
        if person not in self._writers:
            path = f"{self._job.path}/collaborators/{quote(person[1:])}/permission"
            try:
                self._writers[person] = self._job.api.get(path)["permission"] in ("admin", "write")
            except NotFound:
                self._writers[person] = False
        return self._writers[person]

    def is_member(self, person: str, owner: str) -> bool:
        if not owner.startswith("@") or owner.startswith("@@"):
            self.notices[owner] = f"A review cannot be matched to {owner}. Name a login instead."
            return False
        if "/" in owner and (person, owner) not in self._answers:
            self._answers[person, owner] = self._ask(person, owner)
        return self._answers.get((person, owner), False)

    def _ask(self, person: str, team: str) -> bool:
        organisation, name = (quote(part, safe="") for part in team[1:].split("/", 1))
        path = f"/orgs/{organisation}/teams/{name}"
        try:
            try:
                membership = self._api.get(f"{path}/memberships/{quote(person[1:])}")
            except NotFound:
                self._api.get(path)  # tells "not a member" from "not visible to this token"
                return False
        except Denied:
            self.notices[team] = (
                f"The token cannot read the team {team}, so its members' approvals do not count. "
                "Check its name, and give the Action a read-token with Members: read."
            )
            return False
        return bool(membership["state"] == "active")
