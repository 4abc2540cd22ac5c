"""Whether a Rust source file is worth parsing: it holds tests, or declares a module that does."""

import posixpath
import re
from collections.abc import Callable, Iterator

TEST_ONLY = r"#\s*!?\s*\[[^\]\[#\"]{0,200}test\b|#\s*\[\s*cfg\s*\([^\]]{0,200}[(, ]test\s*[,)]"
STEERING = (
    r"(?s)^#!\[\s*(cfg\b|cfg_attr\b.*\bcfg\b|.*\b(test_runner|no_main)\b)"
    r"|#\[(cfg\()?test\b|macro_rules!\s*assert"
)
_TESTS = rb"#\s*!?\s*\[[^\]\[#]{0,200}test|\bmod\s+tests?\b"
_MODULE = rb'(?:path *= *"([\w./-]{1,200})"\][^;{]{0,200}?)?\bmod\s+(?:r#)?(\w+)\s*;'


def holds_tests(path: str, source: bytes, read: Callable[[str], bytes | None]) -> bool:
    pending, seen = [(path, source)], {path}
    while pending:
        path, source = pending.pop()
        if re.search(_TESTS, source):
            return True
        files = [file for file in _module_files(path, source) if file not in seen]
        seen.update(files)
        pending += ((file, read(file) or b"") for file in files)
    return False


def _module_files(path: str, source: bytes) -> Iterator[str]:
    """Where the code of each `mod name;` may be."""
    directory = posixpath.dirname(path)
    for found in re.finditer(_MODULE, source):
        if found[1]:
            yield posixpath.normpath(posixpath.join(directory, found[1].decode()))
            continue
        for home in (directory, path.removesuffix(".rs")):
            for ending in (".rs", "/mod.rs"):
                yield posixpath.join(home, found[2].decode()) + ending
