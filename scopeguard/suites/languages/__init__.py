"""The languages whose tests can be read. Each is a query and tables, loaded when first needed."""

import posixpath
from functools import cache

from scopeguard.suites.language import Language


def language_of(path: str) -> Language | None:
    return _language(posixpath.splitext(path)[1])


@cache
def _language(suffix: str) -> Language | None:
    match suffix:
        case ".py":
            from scopeguard.suites.languages.python import PYTHON

            return PYTHON
        case ".js" | ".jsx" | ".mjs" | ".cjs" | ".ts" | ".mts" | ".cts" | ".tsx":
            from scopeguard.suites.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT

            return TSX if suffix == ".tsx" else TYPESCRIPT if "ts" in suffix else JAVASCRIPT
        case ".go":
            from scopeguard.suites.languages.go import GO

            return GO
        case ".java":
            from scopeguard.suites.languages.java import JAVA

            return JAVA
        case ".rs":
            from scopeguard.suites.languages.rust import RUST

            return RUST
        case ".cs":
            from scopeguard.suites.languages.csharp import CSHARP

            return CSHARP
        case ".rb":
            from scopeguard.suites.languages.ruby import RUBY

            return RUBY
        case ".php":
            from scopeguard.suites.languages.php import PHP

            return PHP
        case ".kt":
            from scopeguard.suites.languages.kotlin import KOTLIN

            return KOTLIN
        case ".bats":
            from scopeguard.suites.languages.bats import BATS

            return BATS
    return None
