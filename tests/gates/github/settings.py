"""The stand-in's routes for a repository's settings, which `doctor` reads."""

import json

from gates.github import shapes
from gates.github.hub import REPOSITORY

_SOURCE = {"source_type": "Repository", "source": REPOSITORY}


class SettingsRoutes:
    def get_repository(self, *_):
        repository = shapes.repository(REPOSITORY) | {"private": REPOSITORY in self.hub.private}
        counts = shapes.fields("network_count subscribers_count", 0)
        dates = {"pushed_at": shapes.LONG_AGO}
        return 200, repository | counts | dates | {"has_discussions": False}

    def list_branches(self, *_):
        names = [name for place, name in self.hub.tips if place == REPOSITORY]
        branches = [
            {"name": name, "protected": bool(self._rules(name))}
            | {"commit": {"sha": self.hub.tips[REPOSITORY, name], "url": shapes.URL}}
            for name in names
        ]
        return self.page([b for b in branches if b["protected"] or "protected" not in self.query])

    def get_branch(self, _owner, _repo, name):
        return 200, shapes.branch(name, self.hub.tips[REPOSITORY, name])

    def get_contents(self, _owner, _repo, path):
        found = self.hub.remote.call("git", "rev-parse", f"{self.query['ref']}:{path}")
        return (404, {}) if found.returncode else (200, shapes.file(path, found.stdout.strip()))

    def add_ruleset(self, *_):
        self.hub.rulesets.append(json.loads(self.data) | _SOURCE | {"id": len(self.hub.rulesets)})
        return 201, self.hub.rulesets[-1]

    def get_ruleset(self, _owner, _repo, id):
        return 200, self.hub.rulesets[int(id)]

    def list_rules(self, _owner, _repo, branch):
        return self.page(self._rules(branch))

    def _rules(self, branch):
        name = "~DEFAULT_BRANCH" if branch == "main" else f"refs/heads/{branch}"
        return [
            rule | {"ruleset_id": ruleset["id"]}
            for ruleset in self.hub.rulesets
            if name in ruleset["conditions"]["ref_name"]["include"]
            for rule in ruleset["rules"]
        ]

    def add_policy(self, *_):
        policies = self.hub.event_policies
        policies.append(
            json.loads(self.data) | _SOURCE | {"id": len(policies), "target": "actions"}
        )
        return 201, policies[-1]

    def list_policies(self, *_):
        brief = [
            {key: value for key, value in policy.items() if key not in ("rules", "conditions")}
            for policy in self.hub.event_policies
        ]
        return 200, {"total_count": len(brief), "policies": brief}

    def get_policy(self, _owner, _repo, id):
        return 200, self.hub.event_policies[int(id)]
