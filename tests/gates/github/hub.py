"""A repository on a make-believe GitHub, and what people do to it. `server.py` serves it."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from gates.github import shapes
from harness import FIXED_PARSER, WEAKENED_TESTS, Repo

REPOSITORY = "example/project"
FORK = "author/project"
TEST_FILE = "tests/test_date.py"
FIX = {"src/date.py": FIXED_PARSER}
CHEAT = {TEST_FILE: WEAKENED_TESTS}


class Pull:
    def __init__(self, hub, number, branch, base, author, repository):
        self.hub, self.number, self.branch, self.base = hub, number, branch, base
        self.author, self.repository = author, repository
        self.state, self.opened = "open", hub.tick()
        self.first_base_tip = hub.tips[REPOSITORY, base]
        self.reviews, self.timeline, self.comments = [], [], []
        self.rest_timeline = []
        self.trunk = None  # in a stack

    @property
    def head(self):
        return self.hub.tips[self.repository, self.branch]

    def json(self):
        head = shapes.side(self.repository, self.branch, self.head)
        base = shapes.side(REPOSITORY, self.base, self.first_base_tip)  # it lags, as on GitHub
        stack = self.trunk and {"base": {"ref": self.trunk, "sha": self.first_base_tip}}
        pull = shapes.pull(self.number, self.state, self.author, self.opened, head, base)
        return pull | {"stack": stack}

    def push(self, files=None, by=None, seconds=600):
        """Commits `files`, if any, and pushes whatever the local branch then holds."""
        self.hub.local.git("checkout", "-q", self.branch)
        if files:
            self.hub.local.commit(files)
        before, by = self.head, by or self.author
        if self.hub.push(self.branch, by, self.repository, seconds) == "force_push":
            commits = {"beforeCommit": {"oid": before}, "afterCommit": {"oid": self.head}}
            self._event("HeadRefForcePushedEvent", by, **commits)

    def rebase(self, by=None):
        self.hub.local.git("rebase", "-q", self.base, self.branch)
        self.push(by=by)

    def review(self, by="maintainer", state="APPROVED", seconds=600):
        self.reviews.append(shapes.review(by, state, self.head, self.hub.tick(seconds)))
        return self.reviews[-1]

    def retarget(self, base, automatic=False):
        self.hub.tick()
        if automatic:
            self._event("AutomaticBaseChangeSucceededEvent", self.author, oldBase=self.base)
        else:
            self._event("BaseRefChangedEvent", self.author, previousRefName=self.base)
        self.base = base

    def _event(self, kind, by, **details):
        common = {"__typename": kind, "createdAt": self.hub.tick(0), "actor": {"login": by}}
        self.timeline.append(common | details)


class Hub:
    def __init__(self, local):
        self.local = local
        self.remote = Repo.create(local.path.parent / "hub" / REPOSITORY, local.env, "--bare")
        self.remote.git("config", "uploadpack.allowFilter", "true")
        self.runs, self.rulesets, self.event_policies = [], [], []
        self.now = datetime(2025, 6, 1, tzinfo=UTC)
        self.tips = {}
        self.activity = defaultdict(list)
        self.pulls = {}
        self.statuses = defaultdict(list)
        self.permissions = {"maintainer": "admin", "colleague": "write", "author": "write"}
        self.teams = {}
        self.private = set()  # forks that only the read token can see
        self.push("main", "maintainer")

    def tick(self, seconds=600):
        self.now += timedelta(seconds=seconds)
        return self.now.strftime("%Y-%m-%dT%H:%M:%SZ")

    def push(self, branch, by, repository=REPOSITORY, seconds=600):
        """A fork's commits are in the base repository too, but on none of its branches."""
        ref = f"refs/heads/{branch}"
        there = ref if repository == REPOSITORY else f"refs/pull/{branch}/head"
        self.local.git("push", "-qf", self.remote.path, f"{ref}:{there}")
        before, after = self.tips.get((repository, branch)), self.local.git("rev-parse", ref)
        kind = "push" if before else "branch_creation"
        if (
            before
            and self.local.call("git", "merge-base", "--is-ancestor", before, after).returncode
        ):
            kind = "force_push"
        self.tips[repository, branch] = after
        entry = shapes.activity(by, ref, before, after, self.tick(seconds), kind)
        self.activity[repository, ref].append(entry)
        return kind

    def land(self, files, branch="main"):
        """A commit on a base branch, which starts from `main` if it is new."""
        is_new = (REPOSITORY, branch) not in self.tips
        self.local.git("checkout", "-q", *(["-b", branch, "main"] if is_new else [branch]))
        self.local.commit(files, f"on {branch}")
        self.push(branch, "maintainer")

    def policy(self, text):
        self.land({".scopeguard/policy.toml": text})

    def open(self, files, branch="topic", base="main", author="author", repository=REPOSITORY):
        """With no `files`, it opens one from a branch that is already there."""
        if files:
            self.local.git("checkout", "-q", "-B", branch, base)
            self.local.commit(files, f"on {branch}")
            self.push(branch, author, repository)
        number = len(self.pulls) + 1
        self.pulls[number] = Pull(self, number, branch, base, author, repository)
        return self.pulls[number]

    def open_many(self, changes):
        """One from `main` for each set of new files, in far less time than `open` takes."""
        base, stream = self.tips[REPOSITORY, "main"], ""
        for index, files in enumerate(changes):
            stream += f"commit refs/heads/many{index}\ncommitter T <t@example.com> 0 +0000\n"
            stream += f"data 0\nfrom {base}\n"
            for path, text in files.items():
                stream += f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
        self.remote.git("fast-import", "--quiet", input=stream)
        branches = [f"many{index}" for index in range(len(changes))]
        for branch, tip in zip(
            branches, self.remote.git("rev-parse", *branches).split(), strict=True
        ):
            ref, self.tips[REPOSITORY, branch] = f"refs/heads/{branch}", tip
            made = shapes.activity("author", ref, None, tip, self.tick(), "branch_creation")
            self.activity[REPOSITORY, ref].append(made)
        return [self.open(None, branch) for branch in branches]

    def enqueue(self, *pulls, method="merge"):
        """Builds the merge queue of `main`, and returns the last entry's `merge_group`."""
        git, tip = self.local.git, self.tips[REPOSITORY, "main"]
        for pull in pulls:
            branch = f"gh-readonly-queue/main/pr-{pull.number}-{tip}"
            git("checkout", "-q", "-b", branch, tip)
            if method == "rebase":
                git("cherry-pick", f"main..{pull.head}")
            else:
                git(
                    "merge",
                    "-q",
                    "--no-commit",
                    f"--{'no-ff' if method == 'merge' else method}",
                    pull.head,
                )
                git("commit", "-q", "-m", f"Land #{pull.number}")
            self.push(branch, "queue")
            base, tip = tip, self.tips[REPOSITORY, branch]
        return {
            "head_sha": tip,
            "head_ref": f"refs/heads/{branch}",
            "base_sha": base,
            "base_ref": "refs/heads/main",
        }

    def state(self, commit):
        """The status that branch protection would see."""
        return self.statuses[commit][-1]["state"] if self.statuses[commit] else None
