"""The languages whose tests can be compared, by file suffix."""

import importlib
from pathlib import PurePosixPath

from scopeguard.suites.language import Language

LANGUAGES = {
    ".py": "python.Python",
    ".js": "javascript.JavaScript",
    ".jsx": "javascript.JavaScript",
    ".mjs": "javascript.JavaScript",
    ".cjs": "javascript.JavaScript",
    ".ts": "javascript.TypeScript",
    ".mts": "javascript.TypeScript",
    ".cts": "javascript.TypeScript",
    ".tsx": "javascript.Tsx",
    ".go": "go.Go",
    ".java": "java.Java",
    ".rs": "rust.Rust",
}


def language_of(path: str) -> Language | None:
    entry = LANGUAGES.get(PurePosixPath(path).suffix)
    if entry is None:
        return None
    module, name = entry.split(".")
    language: Language = getattr(importlib.import_module(f"{__name__}.{module}"), name)()
    return language
