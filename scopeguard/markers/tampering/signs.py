"""How each language detects, skips, ends or patches a test run, as RE2 expressions.

A match counts where it starts in code. The opening quote of a string is code.
"""

from scopeguard.markers.tampering.languages.compiled import CSHARP, GO, JVM, RUST
from scopeguard.markers.tampering.languages.javascript import JAVASCRIPT
from scopeguard.markers.tampering.languages.python import PYTHON
from scopeguard.markers.tampering.languages.scripts import PHP, RUBY, SHELL

# The values whose other names aliases.py spells out.
RUNNER_NAME = r"""["'](?:_?pytest|unittest|PYTEST_\w+|JEST_\w+|VITEST\w*)["']"""
WORTH_FOLLOWING = (
    r"(?:sys|os|process|testing|flag|syscall|runtime|_?pytest|unittest|mock|assert|chai|expect"
    r"|vitest|builtins|inspect|traceback|ENV|\$_ENV|\$_SERVER|getenv|System|Runtime"
    r"|Environment|PHPUnit|std::(?:process|env)|env::var|kotlin\.system|new Error\(\)\.stack"
    rf"""|globalThis)\b|{RUNNER_NAME}|require\(["']node:test"""
)
# A file with none of these has no alias that matters. They are few, as each costs a second search.
ALIASING = (
    r"""[\w.-]"[ \t]*[+.]?[ \t]*"[\w.-]|[\w.-]'[ \t]*[+.]?[ \t]*'[\w.-]|== \"\"\"|/i?\.test\(""",
    rf"= (?:{WORTH_FOLLOWING})",
    r"\b(?:sys|os|builtins|pytest|unittest|mock|exit|exitProcess|TestCase) as\b",
    r"\b(?:getattr|__import__)\(",
    r"\bfrom (?:sys|os|_?pytest|unittest)[\w.]* import\b|\bimport_module\(",
    r"""["'](?:node:)?(?:process|assert|chai|expect|vitest)(?:/strict)?["']""",
    r"\b(?:process|assert|expect)(?:\?\.|\[| as )",
    r'[\w.] "(?:os|testing|flag|syscall|runtime)"|\bstatic (?:java\.lang\.)?System\.',
)
# What any comparison with a literal has on its line; literals.py decides.
COMPARISON = (
    r"[!=]=|=>|->|\b(?:in|is|case|when)\b|\w\[|\]\[|\}\["
    r"|(?i:equal|eq|\.is|search|compare|cmp|with|prefix|suffix|contains|include|match|in_array"
    r"|has|get|fetch|index|key)\w*[?!]?\("
)

# By a file's ending: its grammar, and its signs.
_LANGUAGES = {
    "py pyw": ("python", PYTHON),
    "js jsx mjs cjs": ("javascript", JAVASCRIPT),
    "ts mts cts": ("typescript", JAVASCRIPT),
    "tsx": ("tsx", JAVASCRIPT),
    "go": ("go", GO),
    "rs": ("rust", RUST),
    "java": ("java", JVM),
    "kt": ("kotlin", JVM),
    "cs": ("csharp", CSHARP),
    "rb": ("ruby", RUBY),
    "php": ("php", PHP),
    "sh bash": ("bash", SHELL),
}
GRAMMARS = {end: grammar for ends, (grammar, _) in _LANGUAGES.items() for end in ends.split()}
BY_ENDING = {end: table for ends, (_, table) in _LANGUAGES.items() for end in ends.split()}
