"""The stand-in's replies, with every field that GitHub's OpenAPI description requires.

To check each reply of a test run against that description, set SCOPEGUARD_OPENAPI to the
`api.github.com.json` of the npm package @octokit/openapi.
"""

import json
import os
from functools import cache
from pathlib import Path

import jsonschema

URL = "https://example.com/"
LONG_AGO = "2025-01-01T00:00:00Z"
IDENTITY = {"id": 1, "node_id": "node", "url": URL, "html_url": URL}
DATES = {"created_at": LONG_AGO, "updated_at": LONG_AGO}


def fields(names, value):
    return dict.fromkeys(names.split(), value)


def urls(names):
    return {f"{name}_url": URL for name in names.split()}


def links(names):
    return {"_links": fields(names, {"href": URL})}


def user(login):
    return (
        IDENTITY
        | urls("avatar events followers following gists organizations received_events repos")
        | urls("starred subscriptions")
        | {"login": login, "gravatar_id": "", "site_admin": False, "type": "User"}
    )


def repository(full_name):
    owner, name = full_name.split("/")
    return (
        IDENTITY
        | DATES
        | urls("archive assignees blobs branches clone collaborators comments commits compare")
        | urls("contents contributors deployments downloads events forks git git_commits git_refs")
        | urls("git_tags hooks issue_comment issue_events issues keys labels languages merges")
        | urls("milestones mirror notifications pulls releases ssh stargazers statuses subscribers")
        | urls("subscription svn tags teams trees")
        | fields("forks forks_count open_issues open_issues_count size stargazers_count", 0)
        | fields("watchers watchers_count", 0)
        | fields("archived disabled fork private has_downloads has_issues has_pages", False)
        | fields("has_projects has_wiki", False)
        | fields("description homepage language license pushed_at", None)
        | {"name": name, "full_name": full_name, "owner": user(owner), "default_branch": "main"}
    )


def side(full_name, branch, commit):
    owner = full_name.split("/")[0]
    place = {"label": f"{owner}:{branch}", "ref": branch, "sha": commit}
    return place | {"repo": repository(full_name), "user": user(owner)}


def pull(number, state, author, opened, head, base):
    return (
        IDENTITY
        | DATES
        | urls("comments commits diff issue patch review_comment review_comments statuses")
        | links("comments commits html issue review_comment review_comments self statuses")
        | fields("assignee auto_merge body closed_at merge_commit_sha mergeable merged_at", None)
        | fields("merged_by milestone", None)
        | fields("additions changed_files comments commits deletions review_comments", 0)
        | fields("locked maintainer_can_modify merged", False)
        | {
            "labels": [],
            "title": "Change",
            "author_association": "NONE",
            "mergeable_state": "clean",
        }
        | {"number": number, "state": state, "user": user(author), "created_at": opened}
        | {"head": head, "base": base}
    )


def review(by, state, commit, time):
    submitted = {} if state == "PENDING" else {"submitted_at": time}
    return (
        IDENTITY
        | urls("pull_request")
        | links("html pull_request")
        | {"user": by and user(by), "state": state, "commit_id": commit, "body": ""}
        | {"author_association": "NONE", **submitted}
    )


def activity(by, ref, before, after, time, kind):
    commits = {"before": before or "0" * 40, "after": after}
    return (
        IDENTITY
        | commits
        | {"ref": ref, "timestamp": time, "activity_type": kind, "actor": user(by)}
    )


def timeline_event(event, by):
    nothing = fields("commit_id commit_url performed_via_github_app", None)
    return IDENTITY | nothing | {"event": event, "actor": user(by), "created_at": LONG_AGO}


def failed_run(id, commit, started):
    return (
        IDENTITY
        | DATES
        | urls("artifacts cancel check_suite jobs logs rerun workflow")
        | fields("repository head_repository", repository("example/project"))
        | fields("run_attempt run_number workflow_id", 1)
        | fields("display_title path", "scopeguard-verify")
        | {"head_branch": "topic", "head_commit": None, "pull_requests": []}
        | {"event": "pull_request", "status": "completed", "conclusion": "failure"}
        | {"id": id, "head_sha": commit, "run_started_at": started}
    )


def branch(name, sha):
    details = {"url": URL, "message": "", "comment_count": 0, "tree": {"sha": sha, "url": URL}}
    nobody = fields("author committer", None)
    commit = IDENTITY | urls("comments") | nobody | {"sha": sha, "parents": []}
    return (
        urls("protection")
        | {"name": name, "protected": False, "protection": {"enabled": False}}
        | {"commit": commit | {"commit": details | nobody}, "_links": fields("html self", URL)}
    )


def file(path, sha):
    return (
        IDENTITY
        | urls("download git")
        | {"type": "file", "name": path.rpartition("/")[2], "path": path, "sha": sha, "size": 0}
        | {"content": "", "encoding": "base64", "_links": fields("git html self", URL)}
    )


def comment(id, by, body):
    return IDENTITY | DATES | urls("issue") | {"id": id, "user": user(by), "body": body}


def status(posted):
    return IDENTITY | DATES | urls("avatar target") | {"creator": None} | posted


def permission(login, level):
    return {
        "permission": level,
        "role_name": level,
        "user": None if level == "none" else collaborator(login, level),
    }


def collaborator(login, level):
    return user(login) | {"role_name": level}


def membership(state):
    return {"role": "member", "state": state, "url": URL}


def team(organisation, name):
    owner = (
        IDENTITY
        | DATES
        | urls("avatar events hooks issues members public_members repos")
        | fields("followers following public_gists public_repos", 0)
        | fields("has_organization_projects has_repository_projects", False)
        | {"login": organisation, "type": "Organization", "description": None, "archived_at": None}
    )
    return (
        IDENTITY
        | DATES
        | urls("members repositories")
        | fields("members_count repos_count", 1)
        | {"name": name, "slug": name, "description": None, "permission": "push"}
        | {"type": "organization", "organization": owner}
    )


def check(method, route, code, reply):
    if description := _description():
        response = description["paths"][route][method.lower()]["responses"][str(code)]
        _validate(reply, response["content"]["application/json"]["schema"])


def check_request(method, route, data):
    if data and (description := _description()):
        body = description["paths"][route][method.lower()]["requestBody"]
        _validate(json.loads(data), body["content"]["application/json"]["schema"])


def _validate(value, schema):
    components = _description()["components"]
    jsonschema.Draft4Validator(schema | {"components": components}).validate(value)


@cache
def _description():
    def with_null(schema):  # JSON Schema has no `nullable`
        return {"anyOf": [schema, {"type": "null"}]} if schema.get("nullable") is True else schema

    file = os.environ.get("SCOPEGUARD_OPENAPI")
    return file and json.loads(Path(file).read_text(), object_hook=with_null)
