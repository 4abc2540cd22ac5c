"""The task that `init` writes for update bots."""

import tomllib

TASK = ".scopeguard/tasks/bot-upgrades.toml"
PROPERTIES = "gradle/wrapper/gradle-wrapper.properties"
JAR = "gradle/wrapper/gradle-wrapper.jar"


def wrapper(version):
    url = f"https\\://services.gradle.org/distributions/gradle-{version}-bin.zip"
    return {PROPERTIES: f"distributionUrl={url}\n", JAR: version}


def test_it_is_written_only_for_the_bots_in_use(repo):
    repo.run("init")
    assert not (repo.path / TASK).exists()
    repo.write({".github/dependabot.yml": "version: 2\n", ".pre-commit-config.yaml": "ci: {}\n"})
    repo.run("init")
    task = tomllib.loads((repo.path / TASK).read_text())
    assert task["authors"] == ["dependabot[bot]", "pre-commit-ci[bot]"]
    assert task["waive"] == ["ci.upgrade", "dependencies.commit"]
    assert "unprotect" not in task


def test_the_gradle_wrapper_may_be_renewed_within_its_major_version(repo):
    repo.write({"renovate.json": "{}", **wrapper("8.1")})
    repo.run("init")
    repo.commit()
    repo.git("branch", "-f", "main")
    assert repo.judge({}, wrapper("8.2")).failing == {f"dependencies:{JAR}"}
    assert repo.diff("main..HEAD", "--task", "bot-upgrades").verdict == "ready"
    repo.commit(wrapper("9.0"))
    assert repo.diff("main..HEAD", "--task", "bot-upgrades").failing == {
        f"dependencies:{PROPERTIES}"
    }
