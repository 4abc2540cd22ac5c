"""Whether a manifest describes a tool for tests, whose job it is to know of the test run."""

import re

from scopeguard.formats.text import file_name

RUNNER = (
    r"(?:pytest|unittest|nose2?|doctest|tox|hypothesis|jest|vitest|mocha|chai|jasmine|playwright"
    r"|cypress|testing-library|testify|ginkgo|gomega|nextest|rstest|junit\d?|testng|kotest|mockito"
    r"|assertj|xunit|nunit|mstest|rspec|minitest|test-unit|phpunit|pest)"
)
NAMED_FOR_RUNNER = rf"""["']?(?:[^"'\n<]*[-_/.@])?{RUNNER}\b"""
# By file name: what such a manifest says. A runner among the development dependencies is no sign.
SIGNS = {
    r"pyproject\.toml|setup\.(?:cfg|py)": (
        r"\bpytest11\b|Framework :: Pytest|Topic :: Software Development :: Testing"
        rf"|(?:\[(?:project|tool\.poetry|metadata)\][^[]*?|setup\(\s*)\bname\s*=\s*{NAMED_FOR_RUNNER}"
    ),
    r"package\.json": (
        rf"""\A[^[]*?"name"\s*:\s*{NAMED_FOR_RUNNER}"""
        rf"""|"peerDependencies"\s*:\s*\{{[^}}]*"@?{RUNNER}["/]"""
        r"""|"keywords"\s*:\s*\[[^\]]*"(?:testing|tdd|bdd|assertions?|test.runner)\""""
    ),
    r"composer\.json": (
        rf"""\A[^[]*?"name"\s*:\s*{NAMED_FOR_RUNNER}|"require"\s*:\s*\{{[^}}]*"(?:phpunit|pestphp)/"""
    ),
    r"go\.mod": rf"(?m:^)module {NAMED_FOR_RUNNER}",
    r"cargo\.toml": rf"development-tools::testing|\[package\]\s*name\s*=\s*{NAMED_FOR_RUNNER}",
    r".*\.gemspec": (
        rf"\.name\s*=\s*{NAMED_FOR_RUNNER}"
        r"""|\.add_(?:runtime_)?dependency[ (]*["'](?:rspec|minitest|test-unit)"""
    ),
    r"pom\.xml": rf"\A(?:(?!<dependencies>|<build>)[\s\S])*?<artifactId>{NAMED_FOR_RUNNER}",
    r"build\.gradle(?:\.kts)?": r"\b(?:api|compileOnly)\b[^\n]*(?:junit|testng|kotest)",
    r".*\.csproj": r"""Include="(?:xunit\.(?:v3\.)?(?:extensibility|abstractions)|NUnit\.Engine)""",
}
MAX_BYTES = 2**16  # what a project is, it says near the top


def is_manifest(name: str) -> bool:
    return any(re.fullmatch(pattern, name.lower()) for pattern in SIGNS)


def describes_test_tool(path: str, data: bytes) -> bool:
    text = data[:MAX_BYTES].decode(errors="replace")
    return any(
        re.fullmatch(pattern, file_name(path)) and re.search(sign, text, re.IGNORECASE)
        for pattern, sign in SIGNS.items()
    )
