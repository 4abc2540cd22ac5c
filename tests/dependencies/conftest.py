import pytest


@pytest.fixture
def judge_kinds(repo):
    """Judge many edits in one run, and check the exact set of kinds that each gives.

    An edit is `(kinds, file name, content, old text, new text)`, and may end with the files that
    lie beside it. A content of None adds the file, and a new text of None deletes it. Each edit has
    its own directory. Variables are looked up across the repository, so `§` in a text stands for
    the edit's number.
    """

    def judge(edits):
        before, after = {}, {}
        for number, (_, name, content, old, new, *neighbours) in enumerate(edits):

            def numbered(text, number=number):
                return text.replace("§", f"{number}x") if isinstance(text, str) else text

            for other, text in (neighbours[0] if neighbours else {}).items():
                before[f"case{number}/{other}"] = numbered(text)
            path = f"case{number}/{name}"
            if content is not None:
                assert old in content, edits[number]
                before[path] = numbered(content)
            whole = content is None or new is None
            after[path] = numbered(new if whole else content.replace(old, new, 1))
        findings = repo.judge(before, after).findings
        wrong = []
        for path, (kinds, name, _, old, new, *_) in zip(after, edits, strict=True):
            own = [f for f in findings if (f["rule"], f["path"]) == ("dependencies", path)]
            if {f["kind"] for f in own} != set(kinds.split()):
                said = [(f["kind"], f["message"]) for f in own]
                wrong.append(f"{name} {old!r:.50} -> {new!r:.70}: not {kinds!r}, but {said}")
        assert not wrong, "\n".join(wrong)

    return judge
