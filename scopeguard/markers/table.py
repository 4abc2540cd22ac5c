"""The markers of each language, as RE2 expressions."""

from typing import NamedTuple


class MarkerTable(NamedTuple):
    endings: str
    suppressions: tuple[str, ...]
    network: tuple[str, ...]


# Named like code, but written by a program, and often megabytes long.
GENERATED = ("pnpm-lock.yaml",)

# What follows a suppression's name, up to a reason in words, is the list of what it suppresses.
HASH = r"#[ \t]*"
SLASH = r"(?://|/\*+|<!--|^[ \t]*\*?)[ \t]*"
EVERYWHERE = (
    r"(?:#|//|/\*|--)[ \t]*(?:nosemgrep|gitleaks:allow)",
    # These count anywhere in a comment.
    r"[ \t#/*](?:NOSONAR|NOPMD|NOLINT(?:NEXTLINE|BEGIN)?)\b",
    r"[ \t#/*](?:LCOV|GCOVR)_EXCL_(?:BR_)?(?:LINE|START)",
    r"(?:#|//)[ \t]*(?:pragma: allowlist secret|codeql\[|lgtm ?\[)",
)
PYTHON_MODULES = (
    r"(?:socket|socketserver|ssl|requests|httpx|aiohttp|urllib3|urllib2|httplib2?|pycurl|websockets?"
    r"|ftplib|smtplib|imaplib|poplib|telnetlib|xmlrpc|grpc|paramiko|boto3"
    r"|urllib\.request|http\.(?:client|server))"
)
NODE_MODULES = (
    r"(?:(?:node:)?(?:https?|http2|net|tls|dgram|dns)|axios|got|ky|node-fetch|cross-fetch|undici"
    r"|superagent|request|ws|socket\.io(?:-client)?)"
)
DOWNLOAD = r"(?:^|[;&|(`]|\b(?:run:|RUN|sudo|then|do|if))[ \t@-]*(?:curl|wget|nc|ncat|scp|ssh)[ \t]"

LANGUAGES = (
    MarkerTable(
        "py pyi pyw pyx ipynb",
        (
            HASH + r"(?i:(?:(?:ruff|flake8)[ \t]*:[ \t]*)?noqa)\b",
            HASH + r"(?:type|pyright|ty|pyrefly|zuban)[ \t]*:[ \t]*ignore\b",
            HASH + r"ruff[ \t]*:[ \t]*(?:ignore|file-ignore|disable)\b",
            HASH + r"mypy[ \t]*:[ \t]*(?:ignore|disable|allow|no)[-_][\w-]+",
            HASH + r"pyright[ \t]*:[ \t]*(?:basic|report\w+[ \t]*=[ \t]*(?:false|none))",
            HASH + r"(?:pylint|pytype)[ \t]*:[ \t]*(?:disable(?:-next|-all)?|skip-file)\b",
            HASH + r"(?i:pragma[: \t]*no[ \t]*(?:cover|branch))",
            HASH + r"(?:nosec|pyre-(?:ignore|fixme))\b",
            HASH + r"(?:fmt:[ \t]*(?:off|skip)|isort:[ \t]*(?:off|skip\w*))\b",
            r"@(?:\w+\.)?no_type_check\b",
        ),
        (
            rf"(?:^|[;:])[ \t]*(?:import[ \t]+(?:[\w. ]+,[ \t]*)*|from[ \t]+){PYTHON_MODULES}\b",
            r"^[ \t]*from[ \t]+(?:urllib|http)[ \t]+import\b.*\b(?:request|client|server)\b",
            rf"""\b(?:__import__|import_module)\(["']{PYTHON_MODULES}\b""",
            r"\basyncio\.(?:open_connection|start_server)\b|\burllib\.request\.url\w+\(",
        ),
    ),
    MarkerTable(
        "js jsx mjs cjs ts tsx mts cts vue svelte astro html css scss less",
        (
            SLASH + r"(?:eslint|oxlint|stylelint)-disable(?:-next-line|-line)?\b",
            r"""/\*[ \t]*eslint[ \t]+["']?[\w@/-]+["']?[ \t]*:[ \t\["']*(?:off|0)""",
            SLASH + r"@ts-(?:ignore|nocheck|expect-error)\b",
            SLASH
            + r"(?:(?:biome|prettier|deno-lint|svelte)-ignore[\w-]*|tslint:disable|\$FlowFixMe)",
            SLASH + r"(?:istanbul|c8|v8|node:coverage)[ \t]+(?:ignore|disable)\b",
        ),
        (
            rf"""\b(?:from|import|require)[ \t(]*["']{NODE_MODULES}["']""",
            r"(?:^|[^\w.$]|\b(?:window|globalThis|self)\.)fetch\(",
            r"\bnew[ \t]+(?:XMLHttpRequest|WebSocket|EventSource)\b|\.sendBeacon\(",
        ),
    ),
    MarkerTable(
        "go",
        (r"//[ \t]*(?:nolint|lint:(?:file-)?ignore|revive:disable)\b", r"#nosec\b"),
        (
            r"""^[ \t]*(?:import[ \t(]*)?(?:[\w.]+[ \t]+)?"net(?:/http|/rpc|/smtp)?"[ \t)]*(?://.*)?\r?$""",
            r'"google\.golang\.org/grpc"',
        ),
    ),
    MarkerTable(
        "rs",
        (r"#!?\[[ \t]*(?:cfg_attr\(.*,[ \t]*)?(?:allow|expect)[ \t]*\(", r"\bcoverage\(off\)"),
        (r"\b(?:(?:reqwest|hyper|ureq|tonic|curl)::|TcpStream|TcpListener|UdpSocket)",),
    ),
    MarkerTable(
        "java kt kts scala groovy",
        (
            r"@(?:file:|[\w.]+\.)?Suppress(?:Warnings|FBWarnings|Lint)?\b",
            SLASH + r"(?:CHECKSTYLE[: ]OFF|ktlint-disable|noinspection|spotless:off)\b",
        ),
        (
            r"\bjava\.net\.(?:http\b|\*|(?:Server|Datagram)?Socket\b|(?:Http)?URL(?:Connection)?\b)",
            r"\b(?:okhttp3|retrofit2|org\.apache\.(?:http|hc)|io\.ktor\.client)\.",
        ),
    ),
    MarkerTable(
        "cs fs vb",
        (
            r"#[ \t]*(?:pragma[ \t]+warning[ \t]+disable|nullable[ \t]+disable|nowarn)\b",
            r"[\[,][ \t]*(?:\w+:[ \t]*)?[\w.]*(?:SuppressMessage|ExcludeFromCodeCoverage)",
        ),
        (r"\b(?:System\.Net\.(?:Http|Sockets)|(?:Http|Web|Tcp|Udp)Client)\b",),
    ),
    MarkerTable(
        "rb rake",
        (HASH + r"(?:(?:rubocop|standard)[ \t]*:[ \t]*(?:disable|todo)\b|:nocov:)",),
        (r"""\bNet::HTTP\b|\brequire[ \t(]*["'](?:net/\w+|open-uri|socket|faraday|httparty)""",),
    ),
    MarkerTable(
        "php",
        (
            r"@(?:phpstan-ignore[\w-]*|psalm-suppress|codeCoverageIgnore\w*)|phpcs:(?:ignore|disable)",
        ),
        (r"""\b(?:curl_init|fsockopen|GuzzleHttp)\b|file_get_contents\(["']https?:""",),
    ),
    MarkerTable("swift", (SLASH + r"swiftlint:disable\b",), (r"\b(?:URLSession|NWConnection)\b",)),
    MarkerTable(
        "c h cc cpp cxx hh hpp m mm",
        (
            SLASH + r"cppcheck-suppress\b",
            r"\bdiagnostic[ \t]+ignored\b|#[ \t]*pragma[ \t]+warning[ \t]*\([ \t]*disable",
        ),
        (r"#[ \t]*include[ \t]*<(?:sys/socket|netdb|winsock2?|curl/curl)\.h>",),
    ),
    MarkerTable(
        "sh bash zsh yml yaml mk makefile dockerfile tf",
        (
            HASH
            + r"(?:(?:shellcheck|yamllint)[ \t]+disable|(?:hadolint|zizmor:)[ \t]*ignore|noqa)\b",
            HASH + r"(?:checkov:skip|(?:tfsec|trivy):ignore)\b",
        ),
        (DOWNLOAD, r"/dev/(?:tcp|udp)/"),
    ),
    MarkerTable("dart", (r"//[ \t]*ignore(?:_for_file)?:",), (r"package:(?:http|dio)/",)),
)
