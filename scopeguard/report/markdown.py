"""The report for a pull request's comment or a job's summary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from scopeguard.model import Excerpt, Finding, Quorum, Report
from scopeguard.report import hunks, words
from scopeguard.report.escape import clipped
from scopeguard.report.folding import MAX_DIRECTORIES, MAX_SHOWN, Fold, by_file, fold
from scopeguard.report.view import View

# Together they leave room for a gate's own lines in a comment of 65,536 characters.
MAX_FINDINGS_BYTES = 42_000
MAX_REMARKS_BYTES = 4_500  # for each of: the task, the reasons, the approvers, the closing lines

# What GitHub would turn into a mention, a reference, a link or an emoji, even when escaped.
_ACTIVE = r"@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=[\w/+-]+:|//)|\bwww(?=\.)"
_ZERO_WIDTH_SPACE = "&#8203;"


def as_markdown(report: Report, view: View) -> str:
    failing = [finding for finding in report.findings if finding.fails]
    kinds = f": {plain(words.kinds(failing))}" if failing else ""
    blocks = [
        f"### scopeguard: {words.verdict(report)}",
        f"{words.tally(report).capitalize()}{kinds}.",
        _as_many_as_fit(map(plain, words.task_lines(report)), "\n\n"),
        _findings(report, view),
        _as_many_as_fit(_reasons(report, failing), "\n"),
        _as_many_as_fit(_how_to_approve(report, failing, view), "\n\n"),
        _as_many_as_fit(
            map(plain, [*words.closing_lines(report), f"Policy: {report.policy}."]), "\n\n"
        ),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def plain(text: str) -> str:
    """Text that stays text."""
    escaped = re.sub(r"[\\`*_\[\]<>&|~$]|^[#+=-]", r"\\\g<0>", clipped(text))
    return re.sub(_ACTIVE, rf"\g<0>{_ZERO_WIDTH_SPACE}", escaped, flags=re.IGNORECASE)


def code(text: str) -> str:
    """A code span that nothing in the text can close."""
    text = clipped(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip() and text != text.strip("` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _findings(report: Report, view: View) -> str:
    """As many of each kind as fit. What does not fail is folded away, and is cut first."""
    failing = [finding for finding in report.findings if finding.fails]
    others = [finding for finding in report.findings if not finding.fails]
    remarks = words.remarks(report) if report.findings else {}
    for most, most_others in (
        (MAX_SHOWN, MAX_SHOWN),
        (MAX_SHOWN, 2),
        (8, 0),
        (3, 0),
        (1, 0),
        (0, 0),
    ):
        blocks = list(_files(report, *fold(failing, most), remarks, view))
        if others:
            approved = sum(bool(finding.approved_by) for finding in others)
            parts = [f"{approved:,} approved"] if approved else []
            parts += [words.count(len(others) - approved, "note")] if others[approved:] else []
            blocks.append(f"<details><summary>{', '.join(parts)}</summary>")
            blocks += [*_files(report, *fold(others, most_others), remarks, view), "</details>"]
        text = "\n\n".join(blocks)
        if len(text.encode()) <= MAX_FINDINGS_BYTES:
            return text
    return "The findings do not fit here; `--format json` lists each."


def _files(
    report: Report, shown: list[Finding], folds: list[Fold], remarks: dict[str, str], view: View
) -> Iterator[str]:
    excerpts = hunks.Shown()
    for path, findings in by_file(shown).items():
        remark = f" ({plain(remarks[path])})" if path in remarks else ""
        yield f"#### {code(path)}{remark}" if path else "#### The whole patch"
        for route in dict.fromkeys(finding.chain for finding in findings if finding.chain):
            yield f"Reached by {code(' → '.join(route))}"
        entries = []
        for finding in findings:
            entries.append(_entry(report, finding, view))
            pointer = excerpts.pointer(finding)
            lines = _excerpt(finding.excerpt) if pointer is None else map(plain, pointer)
            entries += [f"  {line}".rstrip() for line in lines]
        yield "\n".join(entries)
    if folds:
        yield "#### Left out"
        yield "\n".join(line for each in folds for line in _fold(each))
        yield "`--format json` lists each."


def _entry(report: Report, finding: Finding, view: View) -> str:
    said = [
        words.what_happened(finding),
        *(words.advice(finding) if finding.approved_by else []),
    ]
    label = f"**{words.standing(finding)}** {code(finding.label)}{_link(report, finding, view)}"
    return f"- {label}: {' '.join(map(plain, said))}"


def _link(report: Report, finding: Finding, view: View) -> str:
    """To the finding's lines, or else to the first lines that changed."""
    changed = [line for line in finding.excerpt.lines if line.sign in "-+" and line.number]
    first = next((line for line in changed if line.sign == "+"), changed[0] if changed else None)
    if span := finding.span:
        is_new, start, end = bool(finding.new), span.first, span.last
    elif first and first.number:
        is_new, start, end = first.sign == "+", first.number, first.number
    else:
        return ""
    text = f"{'' if is_new else 'old '}line {start}"
    commit = report.candidate if is_new else report.baseline
    if commit is None or finding.path is None:
        return f", {text}"
    lines = f"L{start}" + (f"-L{end}" if end > start else "")
    path = quote(finding.path, errors="surrogateescape")
    return f", [{text}]({view.blobs}/{commit}/{path}?plain=1#{lines})"


def _excerpt(excerpt: Excerpt) -> list[str]:
    lines = [f"{sign if sign in '-+' else ' '} {text}" for sign, _, text in hunks.rows(excerpt)]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", "\n".join(lines))), default=0))
    return [f"{fence}diff", *lines, fence, *map(plain, hunks.remarks(excerpt))]


def _fold(folded: Fold) -> Iterator[str]:
    yield f"- **{words.standing(folded.findings[0])}** {plain(words.left_out(folded))}"
    for directory, paths in folded.directories[:MAX_DIRECTORIES]:
        yield (
            f"  - {code(paths[0])}"
            if len(paths) == 1
            else f"  - {len(paths):,} in {code(directory)}"
        )
    if rest := folded.directories[MAX_DIRECTORIES:]:
        yield f"  - {sum(len(paths) for _, paths in rest):,} in other directories"


def _reasons(report: Report, failing: Sequence[Finding]) -> Iterator[str]:
    """Each rule's explanation, once."""
    bases: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in failing:
        bases[finding.rule].update(
            {finding.basis: None} if finding.basis and not finding.chain else {}
        )
        if finding.level == "block" and finding.remedy:
            bases[finding.rule][finding.remedy] = None
    if bases:
        yield "#### Why\n"
    for rule, said in bases.items():
        description = [report.rules[rule].description] if rule in report.rules else []
        sentences = [*description, *(f"{basis}." for basis in list(said)[:3])]
        yield f"- {code(rule)}: {' '.join(map(plain, sentences))}"


def _how_to_approve(report: Report, failing: Sequence[Finding], view: View) -> Iterator[str]:
    approvable = [finding for finding in failing if finding.level == "review" and finding.remedy]
    if report.verdict == "blocked":
        yield "A `block` finding cannot be approved: change the patch."
    if not approvable:
        return
    yield "#### Approval"
    paths: dict[tuple[Quorum, ...], dict[str, None]] = defaultdict(dict)
    for finding in approvable:
        paths[words.open_quorums(finding)][finding.path or "the whole patch"] = None
    for quorums, own in paths.items():
        what = "" if len(paths) == 1 else f", for {plain(words.listed(list(own)))}"
        yield f"Waiting for {words.whom_to_ask(quorums, _mention)}{what}."
    ways = ["submit an approving review"] if view.reviews else []
    if report.signers:
        command = f"scopeguard approve {(report.baseline or '')[:12]}..HEAD --key FILE"
        signers = plain(words.listed(report.signers))
        ways.append(
            f"with an enrolled key ({signers}), run {code(command)} on this branch and push"
        )
    if ways:
        yield f"To approve, {'; or, '.join(ways)}. That holds until one of these changes is edited."


def _mention(owner: str) -> str:
    """Owners come from the baseline, and are the only people whom a report notifies."""
    return owner if re.fullmatch(r"@[A-Za-z0-9][\w.-]*(/[\w.-]+)*", owner) else plain(owner)


def _as_many_as_fit(lines: Iterable[str], separator: str) -> str:
    kept, room = [], MAX_REMARKS_BYTES
    for line in lines:
        room -= len((line + separator).encode())
        if room < 0:
            kept.append("\nThe rest does not fit here; `--format json` has it.")
            break
        kept.append(line)
    return separator.join(kept)
