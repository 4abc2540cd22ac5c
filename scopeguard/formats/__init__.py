"""File formats, each read into the same shape: a tree of dicts, lists and plain values."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

from scopeguard.errors import Unreadable
from scopeguard.formats.document import Document
from scopeguard.formats.text import file_name

# Each format's file names, in lower case. The first format that matches decides.
NAMES: Mapping[str, tuple[str, ...]] = {
    "package_json": ("package.json",),
    "maven": ("pom.xml",),
    "makefile": ("makefile", "gnumakefile", "*.mk"),
    "gradle": ("*.gradle", "*.gradle.kts"),
    "json": ("*.json", "*.jsonc", "*.code-workspace", "*.babelrc", "*.eslintrc", "*.swcrc"),
    "toml": ("*.toml", "pipfile"),
    "yaml": ("*.yaml", "*.yml", "*.cff"),
    "ini": (
        *("*.ini", "*.cfg", "*.coveragerc", "*.flake8", "pylintrc", "*.pylintrc"),
        *("*.editorconfig", "*.npmrc"),
    ),
    "vite_config": ("vite.config.*",),
}
READABLE = "TOML, JSON, YAML, INI, Make, Maven and Gradle files"


@lru_cache(maxsize=1024)
def format_of(path: str) -> str | None:
    name = file_name(path)
    for format, patterns in NAMES.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns):
            return format
    return None


def read_documents(path: str, data: bytes) -> list[Document]:
    """The documents in a file: one, except in YAML."""
    return _reader(format_of(path))(data)


def _reader(format: str | None) -> Callable[[bytes], list[Document]]:
    """Imports only the parser that is needed."""
    match format:
        case "package_json":
            from scopeguard.formats.package_json import documents
        case "maven":
            from scopeguard.formats.maven import documents
        case "makefile":
            from scopeguard.formats.makefile import documents
        case "gradle":
            from scopeguard.formats.gradle import documents
        case "json":
            from scopeguard.formats.json_file import documents
        case "toml":
            from scopeguard.formats.toml_file import documents
        case "yaml":
            from scopeguard.formats.yaml_file import documents
        case "ini":
            from scopeguard.formats.ini_file import documents
        case "vite_config":
            from scopeguard.formats.vite_config import documents
        case _:
            raise Unreadable(f"Keys can be read only in {READABLE}.")
    return documents
