"""Go, Cargo and Maven."""

import re

from scopeguard.policy.terms import Check
from scopeguard.verify.toolchains.project import HOME, ProjectLayout, SuggestedCheck

_SETUP_GO = """\
- uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
  with:
    go-version: stable
    cache: false
"""
_SETUP_RUST = """\
- run: rustup show # installs what rust-toolchain.toml names, if there is one
"""
_SETUP_JAVA = """\
- uses: actions/setup-java@03ad4de0992f5dab5e18fcb136590ce7c4a0ac95 # v5.6.0
  with:
    distribution: temurin
    java-version: "{version}"
"""
# Each module has its own reports, and they are wanted whether or not the tests pass.
_MAVEN = """\
reports() { find . -path '*/surefire-reports/TEST-*.xml' "$@"; }
reports -delete
mvn --batch-mode --fail-at-end test || status=$?
mkdir {report}
reports | tar -cf - -T - | tar -xf - -C {report}
exit ${status:-0}
"""
_JAVA_RELEASE = r"<(?:java\.version|(?:maven\.compiler\.)?(?:release|source))>\s*(\d\d)\s*<"


def find_go(project: ProjectLayout) -> SuggestedCheck | None:
    if not project.has("go.mod", "go.work") or not project.matching(r"_test\.go$"):
        return None
    packages = "$(go list -m -f '{{.Dir}}/...')" if project.has("go.work") else "./..."
    run = f"go test -count=1 -json {packages} >{{report}}"
    env = (*HOME, "GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY")
    return SuggestedCheck("go", Check(run, env=env), _SETUP_GO)


def find_cargo(project: ProjectLayout) -> SuggestedCheck | None:
    if not project.has("Cargo.toml"):
        return None
    if not any("test]" in project.text(path) for path in project.matching(r"\.rs$")):
        return None
    run = "cargo test --workspace --no-fail-fast >{report} 2>&1"
    return SuggestedCheck("cargo", Check(run, env=(*HOME, "CARGO_HOME")), _SETUP_RUST)


def find_maven(project: ProjectLayout) -> SuggestedCheck | None:
    if not project.has("pom.xml") or not project.matching(r"(^|/)src/test/"):
        return None
    run = _MAVEN.replace("mvn", "./mvnw") if project.has("mvnw") else _MAVEN
    version = max([17, *map(int, re.findall(_JAVA_RELEASE, project.text("pom.xml")))])
    return SuggestedCheck("maven", Check(run, env=HOME), _SETUP_JAVA.format(version=version))
