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
    "justfile": ("justfile", "*.justfile", "*.just"),
    "gradle": ("*.gradle", "*.gradle.kts"),
    "cmake": ("cmakelists.txt", "*.cmake"),
    "meson": ("meson.build", "meson.options", "meson_options.txt"),
    "bazel": ("build", "build.bazel", "*.bzl"),
    "rake": ("rakefile", "rakefile.rb", "*.rake"),
    "json": (
        *("*.json", "*.jsonc", "*.code-workspace", "*.babelrc", "*.eslintrc", "*.swcrc"),
        *(".nycrc", ".c8rc", ".renovaterc", ".markdownlintrc", ".secrets.baseline"),
    ),
    "json5": ("*.json5",),
    "toml": ("*.toml", "pipfile"),
    "yaml": (
        *("*.yaml", "*.yml", "*.cff", ".yamllint", ".snyk", ".clang-format", ".clang-tidy"),
        *(".prettierrc", ".stylelintrc", ".lintstagedrc"),
    ),
    "ini": (
        *("*.ini", "*.cfg", "*.coveragerc", "*.flake8", "pylintrc", "*.pylintrc"),
        *("*.editorconfig", "*.npmrc", ".bandit", ".importlinter"),
    ),
    "xml": ("*.xml", "*.xml.dist", "*.runsettings", "*.??proj", "*.props", "*.targets"),
    "neon": ("*.neon", "*.neon.dist"),
    "line_list": (
        *(
            "codeowners",
            "owners",
            "owners_aliases",
            ".gitattributes",
            ".gitmodules",
            ".lfsconfig",
            ".shellcheckrc",
        ),
        *(".*ignore", "*.bazelrc", "*mypy?baseline.txt", "*.properties"),
    ),
    "vite_config": ("vite.config.*",),
}
READABLE = "TOML, JSON, YAML, INI, XML, Make, just, Gradle, CMake, Meson, Bazel and Rake files"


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
        case "cmake":
            from scopeguard.formats.cmake import documents
        case "meson":
            from scopeguard.formats.meson import documents
        case "bazel":
            from scopeguard.formats.bazel import documents
        case "rake":
            from scopeguard.formats.rake import documents
        case "json":
            from scopeguard.formats.json_file import documents
        case "toml":
            from scopeguard.formats.toml_file import documents
        case "yaml":
            from scopeguard.formats.yaml_file import documents
        case "ini":
            from scopeguard.formats.ini_file import documents
        case "justfile":
            from scopeguard.formats.justfile import documents
        case "json5":
            from scopeguard.formats.json5_file import documents
        case "xml":
            from scopeguard.formats.xml_file import documents
        case "neon":
            from scopeguard.formats.neon import documents
        case "line_list":
            from scopeguard.formats.line_list import documents
        case "vite_config":
            from scopeguard.formats.vite_config import documents
        case _:
            raise Unreadable(f"Keys can be read only in {READABLE}.")
    return documents
