"""File formats, each read into the same shape: a tree of dicts, lists and plain values."""

from collections.abc import Mapping
from importlib import import_module

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import file_name

# The module that reads a file, by its name or else by its ending. Each has a `documents(data)`.
BY_NAME: Mapping[str, str] = {
    "package.json": "package_json",
    "makefile": "makefile",
    "gnumakefile": "makefile",
    "pom.xml": "maven",
    "pipfile": "toml_file",
    "pylintrc": "ini_file",
}
BY_ENDING: Mapping[str, tuple[str, ...]] = {
    "json_file": (".json", ".jsonc", ".code-workspace", ".babelrc", ".eslintrc", ".swcrc"),
    "toml_file": (".toml",),
    "yaml_file": (".yaml", ".yml", ".cff"),
    "ini_file": (".ini", ".cfg", ".coveragerc", ".flake8", ".pylintrc", ".editorconfig", ".npmrc"),
    "makefile": (".mk",),
    "gradle": (".gradle", ".gradle.kts"),
}
READABLE = "TOML, JSON, YAML, INI, Make, Maven and Gradle files"


def format_of(path: str) -> str | None:
    name = file_name(path)
    by_ending = (module for module, endings in BY_ENDING.items() if name.endswith(endings))
    fallback = "vite_config" if name.startswith("vite.config.") else None
    return BY_NAME.get(name) or next(by_ending, fallback)


def read_documents(path: str, data: bytes) -> list[Document]:
    """The documents in a file: one, except in YAML. Only the parser that is needed is imported."""
    module = format_of(path)
    if module is None:
        raise Unreadable(f"Keys can be read only in {READABLE}.")
    documents: list[Document] = import_module(f"{__name__}.{module}").documents(data)
    return documents
