"""Judges many edits in one run, and checks the kinds and subjects of what each one raises."""


def expect(repo, rule, edits, policy=None):
    """An edit is `(findings, file name, content, old text, new text)`, as for `judge_edits`.

    `findings` is "" for none, else "kind" or "kind subject" for each, with "; " between them.
    Old and new text may be tuples, for several replacements.
    """
    before, after = {}, {}
    for number, (_, name, content, old, new) in enumerate(edits):
        path = f"case{number}/{name}"
        before[path] = content
        for one, other in zip(old, new, strict=True) if isinstance(old, tuple) else [(old, new)]:
            assert one in content, (name, one)
            content = content.replace(one, other, 1)
        after[path] = content
    policy = policy or '[protect.ci]\npaths = ["**/.github/", "CODEOWNERS", "*.gitlab-ci.yml"]'
    findings = repo.judge(before, after, policy).findings
    wrong = []
    for path, (expected, name, _, old, new) in zip(after, edits, strict=True):
        wanted = expected.split("; ") if expected else []
        own = [f for f in findings if (f["rule"], f["path"]) == (rule, path)]
        found = [f"{f['kind']} {f['subject'] or ''}".strip() for f in own]
        if not any(" " in each for each in wanted):
            found = [f["kind"] for f in own]
        if sorted(found) != sorted(wanted):
            said = [f["message"] for f in own]
            wrong.append(f"{name} {old!r:.70} -> {new!r:.90}: not {wanted}, but {found} {said}")
    assert not wrong, "\n".join(wrong)
