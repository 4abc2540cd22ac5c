"""A stand-in for GitHub on the loopback interface: git over HTTP, REST and GraphQL.

It is laid out like GitHub Enterprise Server, with the APIs under /api/v3 and /api/graphql.
"""

import base64
import gzip
import json
import re
import subprocess
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from gates.github import shapes
from gates.github.settings import SettingsRoutes

TOKEN, READ_TOKEN = "the-job-token", "the-read-token"
ALLOWANCE = 1000
BOT = "github-actions[bot]"
NOT_FOUND = 404, {"message": "Not Found"}
_IN_REPOSITORY = "/repos/{owner}/{repo}"
ROUTES = {
    ("GET", _IN_REPOSITORY + "/pulls"): "list_pulls",
    ("GET", _IN_REPOSITORY + "/pulls/{pull_number}"): "get_pull",
    ("GET", _IN_REPOSITORY + "/pulls/{pull_number}/reviews"): "list_reviews",
    ("GET", _IN_REPOSITORY + "/actions/workflows/{workflow_id}/runs"): "list_runs",
    ("POST", _IN_REPOSITORY + "/actions/runs/{run_id}/rerun"): "run_again",
    ("GET", _IN_REPOSITORY + "/issues/{issue_number}/timeline"): "list_timeline",
    ("GET", _IN_REPOSITORY + "/activity"): "list_activity",
    ("GET", _IN_REPOSITORY + "/collaborators/{username}/permission"): "get_permission",
    ("POST", _IN_REPOSITORY + "/statuses/{sha}"): "add_status",
    ("GET", _IN_REPOSITORY + "/issues/{issue_number}/comments"): "list_comments",
    ("POST", _IN_REPOSITORY + "/issues/{issue_number}/comments"): "add_comment",
    ("PATCH", _IN_REPOSITORY + "/issues/comments/{comment_id}"): "edit_comment",
    ("GET", _IN_REPOSITORY): "get_repository",
    ("GET", _IN_REPOSITORY + "/branches"): "list_branches",
    ("GET", _IN_REPOSITORY + "/branches/{branch}"): "get_branch",
    ("GET", _IN_REPOSITORY + "/contents/{path}"): "get_contents",
    ("POST", _IN_REPOSITORY + "/rulesets"): "add_ruleset",
    ("GET", _IN_REPOSITORY + "/rulesets/{ruleset_id}"): "get_ruleset",
    ("GET", _IN_REPOSITORY + "/rules/branches/{branch}"): "list_rules",
    ("POST", _IN_REPOSITORY + "/actions/policies"): "add_policy",
    ("GET", _IN_REPOSITORY + "/actions/policies"): "list_policies",
    ("GET", _IN_REPOSITORY + "/actions/policies/{policy_id}"): "get_policy",
    ("GET", "/orgs/{org}/teams/{team_slug}"): "get_team",
    ("GET", "/orgs/{org}/teams/{team_slug}/memberships/{username}"): "get_membership",
}


class Server(ThreadingHTTPServer):
    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hub = hub
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.crashes = []
        self.allowance, self.renewal = ALLOWANCE, int(time.time()) + 3600
        self.git_bytes = 0
        self._interventions = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, pattern, action, times=1):
        """Runs `action` before a request matching "METHOD /path". A result is sent as the reply."""
        self._interventions += [(pattern, action)] * times

    def answer(self, pattern, code, body=None, headers=None, times=1):
        self.on(pattern, lambda: (code, body or {"message": "No"}, headers or {}), times)

    def intervene(self, request):
        self.requests.append(request)
        for pattern, action in self._interventions:
            if re.search(pattern, request):
                self._interventions.remove((pattern, action))
                return action()
        return None

    def count(self, pattern):
        return sum(bool(re.search(pattern, request)) for request in self.requests)

    def handle_error(self, request, client_address):
        super().handle_error(request, client_address)
        self.crashes.append(self.requests[-1])


class Handler(SettingsRoutes, BaseHTTPRequestHandler):
    def serve(self):
        self.hub, self.address = self.server.hub, urlsplit(self.path)
        self.query = dict(parse_qsl(self.address.query))
        self.data = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.token = self.headers.get("authorization", "").rpartition(" ")[2]
        if reply := self.server.intervene(f"{self.command} {self.path}"):
            self.send(*reply)
        elif not self.path.startswith("/api/"):
            self.send(*self.git())
        elif self.token not in (TOKEN, READ_TOKEN):
            self.send(401, {"message": "Bad credentials"})
        else:
            self.send(*(self.graphql() if self.path == "/api/graphql" else self.metered()))

    def metered(self):
        """GraphQL has an allowance of its own, and "not modified" costs nothing."""
        server = self.server
        if server.allowance == 0 and time.time() >= server.renewal:
            server.allowance = ALLOWANCE
        code, body, headers = 403, {"message": "API rate limit exceeded"}, {}
        if server.allowance:
            code, body, headers = (*self.rest(), {})[:3]
            if self.command == "GET" and code == 200:
                headers["etag"] = f'"{zlib.crc32(json.dumps(body).encode())}"'
                if headers["etag"] == self.headers["if-none-match"]:
                    code, body = 304, b""
            server.allowance -= code != 304
        limits = {"x-ratelimit-remaining": server.allowance, "x-ratelimit-reset": server.renewal}
        return code, body, headers | limits

    do_GET = do_POST = do_PATCH = serve

    def log_message(self, *_):
        pass

    def send(self, code, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for name, value in {"content-length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def git(self):
        secret = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        if self.headers.get_all("authorization") != [f"basic {secret}"]:
            return 403, b""
        is_first = self.command == "GET"
        packed = self.headers.get("content-encoding") == "gzip"
        done = subprocess.run(
            ["git", "upload-pack", "--stateless-rpc", *["--advertise-refs"] * is_first, "."],
            cwd=self.hub.remote.path,
            env=self.hub.remote.env | {"GIT_PROTOCOL": self.headers["git-protocol"]},
            input=gzip.decompress(self.data) if packed else self.data,
            capture_output=True,
        )
        self.server.git_bytes += len(done.stdout)
        kind = "advertisement" if is_first else "result"
        return 200, done.stdout, {"content-type": f"application/x-git-upload-pack-{kind}"}

    def graphql(self):
        request = json.loads(self.data)
        if "viewer" in request["query"]:
            return 200, {"data": {"viewer": {"login": BOT}}}
        # One event a page, so that any second event needs paging.
        events = self.hub.pulls[request["variables"]["number"]].timeline
        end = int(request["variables"].get("after", 0)) + 1
        paging = {"hasNextPage": end < len(events), "endCursor": str(end)}
        items = {"pageInfo": paging, "nodes": events[end - 1 : end]}
        return 200, {"data": {"repository": {"pullRequest": {"timelineItems": items}}}}

    def rest(self):
        for (method, route), name in ROUTES.items():
            pattern = "/api/v3" + re.sub(
                r"\{\w+\}", "([^/]+)", re.sub("{(path|branch)}", "(.+)", route)
            )
            if method == self.command and (found := re.fullmatch(pattern, self.address.path)):
                shapes.check_request(method, route, self.data)
                reply = getattr(self, name)(*map(unquote, found.groups()))
                if reply[0] < 300:
                    shapes.check(method, route, *reply[:2])
                return reply
        return NOT_FOUND

    def page(self, items):
        size, page = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        url = f"{self.server.url}{self.address.path}?{urlencode(self.query | {'page': page + 1})}"
        link = {"link": f'<{url}>; rel="next"'} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], link

    def list_pulls(self, *_):
        return self.page([p.json() for p in self.hub.pulls.values() if p.state == "open"][::-1])

    def get_pull(self, _owner, _repo, number):
        return 200, self.hub.pulls[int(number)].json()

    def list_reviews(self, _owner, _repo, number):
        return self.page(self.hub.pulls[int(number)].reviews)

    def list_timeline(self, _owner, _repo, number):
        return self.page(self.hub.pulls[int(number)].rest_timeline)

    def list_runs(self, _owner, _repo, _workflow):
        wanted = self.query["head_sha"], self.query["status"]
        runs = [run for run in self.hub.runs if (run["head_sha"], run["conclusion"]) == wanted]
        return 200, {"total_count": len(runs), "workflow_runs": runs}

    def run_again(self, _owner, _repo, id):
        run = self.hub.runs[int(id)]
        run.update(run_started_at=self.hub.tick(), run_attempt=run["run_attempt"] + 1)
        return 201, {}

    def list_activity(self, owner, repo):
        if f"{owner}/{repo}" in self.hub.private and self.token != READ_TOKEN:
            return NOT_FOUND
        return self.page(self.hub.activity[f"{owner}/{repo}", self.query["ref"]][::-1])

    def get_permission(self, _owner, _repo, login):
        if login.endswith("[bot]"):
            return NOT_FOUND
        return 200, shapes.permission(login, self.hub.permissions.get(login, "read"))

    def add_status(self, _owner, _repo, commit):
        status = json.loads(self.data)
        if len(status["description"]) > 140:
            return 422, {"message": "Validation Failed"}
        self.hub.statuses[commit].append(status)
        return 201, shapes.status(status)

    def list_comments(self, _owner, _repo, number):
        return self.page(self.hub.pulls[int(number)].comments)

    def add_comment(self, _owner, _repo, number):
        comments = self.hub.pulls[int(number)].comments
        id = int(number) * 1000 + len(comments)
        comments.append(shapes.comment(id, BOT, json.loads(self.data)["body"]))
        return 201, comments[-1]

    def edit_comment(self, _owner, _repo, id):
        comments = self.hub.pulls[int(id) // 1000].comments
        comment = comments[int(id) % 1000]
        comment.update(json.loads(self.data))
        return 200, comment

    def get_team(self, organisation, name):
        if self.token != READ_TOKEN or f"{organisation}/{name}" not in self.hub.teams:
            return NOT_FOUND
        return 200, shapes.team(organisation, name)

    def get_membership(self, organisation, name, login):
        state = self.hub.teams.get(f"{organisation}/{name}", {}).get(login)
        return (200, shapes.membership(state)) if state and self.token == READ_TOKEN else NOT_FOUND
