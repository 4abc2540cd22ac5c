"""GitHub's REST and GraphQL APIs: paging, rate limits, and a token that goes to one host only."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from email.message import Message
from http.client import HTTPException
from itertools import count
from typing import Any, NamedTuple, NoReturn
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from scopeguard.errors import CannotJudge
from scopeguard.gates.github.allowance import MAX_WAIT_SECONDS, Allowance

MAX_TRIES = 4
TIMEOUT_SECONDS = 30
PAGE = 100
_NO_ANSWER = 599


class ApiError(CannotJudge):
    """GitHub did not give what was asked for."""


class Denied(ApiError):
    """The thing does not exist, or the token may not see it. GitHub seldom says which."""


class NotFound(Denied):
    pass


class _Fields(dict[str, Any]):
    """An object in an answer. A field that it lacks is GitHub's failure, and is said to be."""

    def __missing__(self, key: str) -> NoReturn:
        raise ApiError(f"GitHub's answer lacks the field '{key}'. Check GITHUB_API_URL.")


class _Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow one to any host, token and all."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Api:
    def __init__(self, rest_url: str, graphql_url: str, token: str) -> None:
        self._rest_url = rest_url
        self._graphql_url = graphql_url
        self._token = token
        self._opener = build_opener(_NoRedirects)
        self._seen: dict[str, _Reply] = {}  # asking whether these have changed is free
        self.allowance = Allowance()

    def get(self, path: str) -> Any:
        return self._call("GET", self._rest_url + path)[0]

    def send(self, method: str, path: str, body: Any, repeatable: bool = True) -> None:
        """What is not `repeatable` is not sent again when its fate is unknown.

        It may use the reserve, which reading may not.
        """
        self._call(method, self._rest_url + path, body, repeatable)

    def items(self, path: str, **query: str) -> Iterator[Any]:
        """Every item of a list. A page is fetched only when the caller gets that far."""
        url = f"{self._rest_url}{path}?{urlencode({**query, 'per_page': PAGE})}"
        while url:
            page, headers = self._call("GET", url)
            if not isinstance(page, list):
                raise ApiError(f"GitHub's answer for {path} is not a list. Run the job again.")
            if len(page) == PAGE:  # it may gain a next page, and stay the same itself
                self._seen.pop(url, None)
            yield from page
            following = re.search(r'<([^>]+)>;\s*rel="next"', headers.get("link", ""))
            url = urljoin(url, following[1]) if following else ""

    def query(self, text: str, variables: Mapping[str, Any] = {}) -> Any:
        answer, _ = self._call("POST", self._graphql_url, {"query": text, "variables": variables})
        if errors := answer.get("errors"):
            raise ApiError(f"GitHub refused a GraphQL query: {errors[0].get('message')}")
        return answer["data"]

    def require_spare(self) -> None:
        if not self.allowance.spare():
            raise ApiError("GitHub's rate limit is nearly spent. Run the job again next hour.")

    def _call(
        self, method: str, url: str, body: Any = None, repeatable: bool = True
    ) -> tuple[Any, Message]:
        if method == "GET":
            self.require_spare()
        for tries in count(1):
            reply = self._exchange(method, url, body)
            if url != self._graphql_url:  # which has an allowance of its own
                self.allowance.count(reply.headers)
            if reply.status == 304 and url in self._seen:
                reply = self._seen[url]
                break
            limited = _rate_limit_wait(reply, tries)
            if limited is None and reply.status < 300:
                break
            if tries == MAX_TRIES:
                raise _failure(method, url, reply)
            if limited is not None and limited <= MAX_WAIT_SECONDS:
                time.sleep(limited)
            elif reply.status in (301, 302, 307, 308):  # as for a renamed repository
                url = urljoin(url, reply.headers.get("location", ""))
            elif reply.status >= 500 and repeatable:
                time.sleep(2**tries / 8)
            else:
                raise _failure(method, url, reply)
        if method == "GET" and "etag" in reply.headers:
            self._seen[url] = reply
        if method != "GET" and not reply.body:
            return _Fields(), reply.headers
        try:
            return json.loads(reply.body, object_hook=_Fields), reply.headers
        except ValueError as error:
            raise ApiError(f"GitHub's answer for {urlsplit(url).path} is not JSON.") from error

    def _exchange(self, method: str, url: str, body: Any) -> _Reply:
        if urlsplit(url)[:2] != urlsplit(self._rest_url)[:2]:
            raise ApiError(f"Refusing to send the token to another host: {urlsplit(url).netloc}.")
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "User-Agent": "scopeguard",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        if method == "GET" and url in self._seen:
            headers["If-None-Match"] = self._seen[url].headers["etag"]
        data = None if body is None else json.dumps(body).encode()
        try:
            try:
                request = Request(url, data, headers, method=method)
                response = self._opener.open(request, timeout=TIMEOUT_SECONDS)
            except HTTPError as refusal:
                response = refusal
            with response:
                return _Reply(response.status, response.headers, response.read())
        except (OSError, HTTPException) as error:
            return _Reply(_NO_ANSWER, Message(), str(error).encode())


def _rate_limit_wait(reply: _Reply, tries: int) -> float | None:
    """How many seconds GitHub asks us to wait; None if this is no rate limit."""
    spent = reply.headers.get("x-ratelimit-remaining") == "0"
    # GraphQL reports a spent allowance with status 200.
    if reply.status not in (403, 429) and not (spent and b'"RATE_LIMIT' in reply.body):
        return None
    if (seconds := reply.headers.get("retry-after", "")).isdigit():
        return int(seconds)
    if spent and (reset := reply.headers.get("x-ratelimit-reset", "")).isdigit():
        return max(int(reset) - time.time(), 0) + 1
    return 60 * tries if reply.status == 429 or b"rate limit" in reply.body.lower() else None


def _failure(method: str, url: str, reply: _Reply) -> ApiError:
    call = f"{method} {urlsplit(url).path}"
    if reply.status == _NO_ANSWER:
        return ApiError(f"GitHub did not answer {call}: {reply.body.decode()}. Run the job again.")
    if _rate_limit_wait(reply, 1) is not None:
        return ApiError(f"GitHub's rate limit stopped {call}. Run the job again later.")
    kind = {403: Denied, 404: NotFound}.get(reply.status, ApiError)
    about_token = reply.status in (401, 403, 404)
    remedy = "Check the token and the job's permissions." if about_token else "Run the job again."
    return kind(f"GitHub answered {reply.status} to {call}. {remedy}")
