"""The server hook on gitolite. Its shell is called as sshd would call it."""

from harness import FIXED_PARSER, WEAKENED_TESTS, Repo


def test_pushes_are_judged_and_its_own_rules_hold(repo, cache, tmp_path):
    programs = cache / "gitolite/usr"
    repo.env["PATH"] += f":{programs}/bin"
    home = Repo(tmp_path / "home", repo.env | {"HOME": str(tmp_path / "home"), "USER": "nobody"})
    ssh = f"""#!/bin/sh
        export HOME={home.path} SSH_ORIGINAL_COMMAND="$2" SSH_CONNECTION=127.0.0.1
        cd && exec {programs}/share/gitolite3/gitolite-shell "$1"
    """
    rules = "repo project\n  RW+ = keeper\n  RW topic = guest\n"
    home.write({"ssh": ssh})
    home.sh("chmod +x ssh && gitolite setup -a keeper")
    home.write({".gitolite/conf/gitolite.conf": rules})
    home.sh("gitolite setup")
    server = Repo(home.path / "repositories/project.git", repo.env)
    server.git("symbolic-ref", "HEAD", "refs/heads/main")
    assert server.run("hook", "pre-receive", "--install").returncode == 0

    def push(user, refspec):
        env = {"GIT_SSH": str(home.path / "ssh"), "GIT_SSH_VARIANT": "simple"}
        done = repo.call("git", "push", f"{user}:project", refspec, env=env)
        return done.stderr if done.returncode else None

    assert push("keeper", "main") is None
    repo.commit({"src/date.py": FIXED_PARSER})
    assert "DENIED" in push("guest", "work:main")
    assert push("keeper", "work:main") is None
    repo.commit({"tests/test_date.py": WEAKENED_TESTS})
    assert "tests/test_date.py" in push("keeper", "work:main")
