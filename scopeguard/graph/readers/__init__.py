"""One small reader a format. Each gives the steps that lead out of a file, or of one task in it."""

import re
from collections.abc import Callable, Iterable

from scopeguard.graph import places
from scopeguard.graph.files import ReaderInput, base_name
from scopeguard.graph.model import Script, Step

Reader = Callable[[ReaderInput], Iterable[Step]]

LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".js", ".cjs", ".mjs", ".jsx"), "javascript"),
    **dict.fromkeys((".ts", ".cts", ".mts"), "typescript"),
    **dict.fromkeys((".rb", ".rake"), "ruby"),
    ".tsx": "tsx",
    ".go": "go",
    ".rs": "rust",
    ".php": "php",
}
_INTERPRETERS = {
    "shell": r"(?:ba|z|da|k)?sh|bats",
    "python": r"python[\d.]*|uv",
    "javascript": "node|deno|bun|tsx|zx",
    "ruby": "ruby",
    "php": "php",
}
_DATA_ENDINGS = (".json", ".jsonc", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".xml", ".dist")


def may_name_files(path: str) -> bool:
    """Whether to look into a file that a script reads."""
    is_recipe = base_name(path).lower().startswith("dockerfile")
    return is_recipe or places.is_code(path) or places.ending(path) in ("", ".txt", *_DATA_ENDINGS)


def format_of(source: ReaderInput) -> str:
    """By the edge that led here, else by the file's name, else by its first line."""
    name, ending = base_name(source.path).lower(), places.ending(source.path)
    if source.node.format or source.node.key:
        return source.node.format or "task"
    if ending in LANGUAGES:
        return LANGUAGES[ending]
    if ending in (".sh", ".bash", ".zsh", ".ksh", ".bats"):
        return "shell"
    if name == ".rspec":
        return "rspec"
    if ending in _DATA_ENDINGS or re.fullmatch(r"\.\w+rc", name):
        return "settings"
    first_line = "" if ending else source.text.partition("\n")[0]
    for format, interpreter in _INTERPRETERS.items():
        if re.match(rf"#!.*[/ ](?:{interpreter})(?:\s|$)", first_line):
            return format
    return "text"


def reader(format: str) -> Reader:
    """Imports only the parser that is needed."""
    match format:
        case "leaf":
            return lambda source: ()
        case "shell":
            return lambda source: [Script(source.text, source.directory)]
        case "rspec":
            return lambda source: [Script(" ".join(["rspec", *source.text.split()]), source.home)]
        case "agent":
            from scopeguard.graph.readers.agents import steps
        case "requirements":
            from scopeguard.graph.readers.requirements import steps
        case "workflow":
            from scopeguard.graph.readers.workflow import steps
        case "pipeline":
            from scopeguard.graph.readers.pipeline import steps
        case "settings":
            from scopeguard.graph.readers.settings import steps
        case "task":
            from scopeguard.graph.readers.tasks import steps
        case "make":
            from scopeguard.graph.readers.make import steps
        case "just" | "rake":
            from scopeguard.graph.readers.recipes import steps
        case "text":
            from scopeguard.graph.readers.text import steps
        case language:
            from scopeguard.graph.readers.programs import file_steps

            return lambda source: file_steps(source, language)
    return steps
