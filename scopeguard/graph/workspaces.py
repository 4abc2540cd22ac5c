"""What reaches a project's manifest: the workspaces that list it, and the commands run in it."""

from collections.abc import Iterator

from scopeguard.formats.tree import leaves
from scopeguard.graph import globs
from scopeguard.graph.files import Files, child, join, parent, upward
from scopeguard.graph.judges import Judges
from scopeguard.graph.readers.data import strings, table, tree_or_nothing

# Where each kind of workspace lists its members, and those that it leaves out.
_LISTS = {
    "package.json": (("workspaces",), ()),
    "pnpm-workspace.yaml": (("packages",), ()),
    "lerna.json": (("packages",), ()),
    "Cargo.toml": (("workspace", "members"), ("workspace", "exclude")),
    "pyproject.toml": (
        ("tool", "uv", "workspace", "members"),
        ("tool", "uv", "workspace", "exclude"),
    ),
    "pom.xml": (("modules",), ()),
}
# These name their members in a language of their own.
_SCRIPTS = "{go.work,settings.gradle*,*.sln,*.slnx}"


def reachers(judges: Judges, manifest: str) -> set[str]:
    files, directory = judges.files, parent(manifest)
    found = set(_workspaces(files, directory)) if directory else {"the root"}
    for node, script in judges.walk.scripts:
        is_named = directory and (script.directory == directory or directory in script.text)
        if is_named and parent(node.path) != directory:
            found.add(node.path)
    return found


def _workspaces(files: Files, directory: str) -> Iterator[str]:
    for place in upward(parent(directory)):
        for name in files.names(place):
            path = child(place, name)
            if name in _LISTS:
                members, excluded = (_listed(files, path, key) for key in _LISTS[name])
                excluded += [glob[1:] for glob in members if glob.startswith("!")]
                if _holds(place, members, directory) and not _holds(place, excluded, directory):
                    yield path
            elif globs.matches(_SCRIPTS, name):
                spelt = files.text(path).replace("\\", "/").replace(":", "/")
                yield from [path] if directory.removeprefix(child(place, "")) in spelt else []


def _listed(files: Files, path: str, key: tuple[str, ...]) -> list[str]:
    value = table(tree_or_nothing(files, path), *key[:-1]).get(key[-1]) if key else None
    return [text for _, leaf in leaves(value) for text in strings(leaf)]


def _holds(place: str, patterns: list[str], directory: str) -> bool:
    return any(globs.matches(join(place, glob) or "", directory) for glob in patterns)
