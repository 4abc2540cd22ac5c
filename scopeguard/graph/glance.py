"""The quick look that spares most touched files the walk."""

import re
from contextlib import suppress

from scopeguard.errors import Unreadable
from scopeguard.graph.files import Files, base_name, child, parent, upward
from scopeguard.graph.places import Places, ending, is_inert, listed, stem, table


class Glance:
    def __init__(self, files: Files, places: Places, policy_commands: str) -> None:
        self._files, self._places, self._policy_commands = files, places, policy_commands
        self._settings: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def is_plain(self, path: str) -> bool:
        """Prose, or a file among the product's that shows no sign of being anything else."""
        if self._in_action(parent(path)) or ending(path) in listed("endings", "included"):
            return False
        if is_inert(path):
            return True
        return self._places.of(path) in ("product", "samples") and not self._places.is_suspect(path)

    def _in_action(self, directory: str) -> bool:
        listings = (self._files.names(place) for place in upward(directory) if place)
        return any("action.yml" in names or "action.yaml" in names for names in listings)

    def is_named_nearby(self, path: str) -> bool:
        """Whether settings above a file spell it, as in `src/setup`, `src.setup` or `./setup`."""
        return not is_inert(path) and f"\0{stem(path)}" in self._names_in(parent(path))

    def _names_in(self, directory: str) -> str:
        """What follows each mention of the directory, after a NUL."""
        if directory not in self._names:
            above, name = "\n".join(map(self._settings_in, upward(directory))), base_name(directory)
            rests = [rest for mark in "/." for rest in above.split(name + mark)[1:]]
            rests += self._settings_in(directory).split("./")[1:]
            self._names[directory] = "".join(f"\0{rest[:100]}" for rest in rests)
        return self._names[directory]

    def _settings_in(self, directory: str) -> str:
        if directory not in self._settings:
            near, files = table("places")["near"], self._files
            names = (n for n in files.names(directory) if re.fullmatch(near["settings"], n.lower()))
            paths, texts = [child(directory, name) for name in names], []
            if not directory:
                paths += [path for glob in near["files"].split() for path in files.glob(glob)]
                texts.append(self._policy_commands)
            for path in paths:
                with suppress(Unreadable):  # reported with any patch that needs the walk
                    texts.append(files.text(path))
            self._settings[directory] = "\n".join(texts)
        return self._settings[directory]
