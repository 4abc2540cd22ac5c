"""Approvals signed with an SSH key, and carried in the message of an empty commit.

The trailer is `Scopeguard-Approval: STATEMENT SIGNATURE`, both in base64. The statement is
JSON; docs/approvals.md gives its fields.
"""

import base64
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from scopeguard.errors import CannotJudge
from scopeguard.git.changes import touch_between
from scopeguard.git.trees import Entry
from scopeguard.model import Approval, Grant

NAMESPACE = "scopeguard-approval"
MAX_APPROVALS = 200  # of the newest; each costs a run of ssh-keygen
_TRAILER = r"(?m)^[ \t]*Scopeguard-Approval: ([\w+/=]+) ([\w+/=]+)[ \t\r]*$"


def public_key(file: Path) -> str:
    """`TYPE BASE64`, from a public key, a private key's `.pub` file, or the private key."""
    for candidate in (file, file.with_name(file.name + ".pub")):
        text = candidate.read_text(errors="replace") if candidate.is_file() else ""
        if re.match(r"(ssh|ecdsa|sk)-\S+ AAAA", text):
            return bare_key(text)
    if not file.is_file():
        raise CannotJudge(f"There is no key at {file}. Make one with: ssh-keygen -t ed25519")
    return bare_key(_ssh_keygen("-y", "-f", str(file)).decode())


def bare_key(key: str) -> str:
    """Without its comment."""
    return " ".join(key.split()[:2])


def signed_trailer(approval: Approval, key: Path) -> str:
    statement = _statement(approval)
    armoured = _ssh_keygen("-Y", "sign", "-n", NAMESPACE, "-f", str(key), stdin=statement)
    signature = "".join(armoured.decode().splitlines()[1:-1])
    return f"Scopeguard-Approval: {base64.b64encode(statement).decode()} {signature}"


def signed_approvals(messages: Iterable[str], signers: Mapping[str, str]) -> Iterator[Approval]:
    """The approvals in these commit messages that an enrolled key really signed."""
    trailers = dict.fromkeys(found for text in messages for found in re.findall(_TRAILER, text))
    for encoded, signature in list(trailers)[:MAX_APPROVALS]:
        try:
            statement = base64.b64decode(encoded)
            key = signers[json.loads(statement)["by"]]
            approval = _parse(statement) if _verifies(statement, signature, key) else None
        except (ValueError, LookupError, TypeError, RecursionError):
            continue  # anyone can write a trailer, and one that is not an approval grants nothing
        if approval:
            yield approval


def _statement(approval: Approval) -> bytes:
    grants = [
        {
            "rule": grant.rule,
            "path": grant.path,
            "changes": [[c.path, c.old_mode, c.old, c.new_mode, c.new] for c in grant.causes],
        }
        for grant in approval.grants
    ]
    statement = {"version": 1, "by": approval.by, "baseline": approval.since, "grants": grants}
    if approval.reason:
        statement["reason"] = approval.reason
    return json.dumps(statement, separators=(",", ":")).encode()


def _parse(statement: bytes) -> Approval | None:
    document = json.loads(statement)
    grants = [
        Grant(
            grant["rule"],
            grant["path"],
            tuple(
                touch_between(path, Entry(old_mode, old or ""), Entry(new_mode, new or ""))
                for path, old_mode, old, new_mode, new in grant["changes"]
            ),
        )
        for grant in document["grants"]
    ]
    if document["version"] != 1:
        return None
    reason = str(document.get("reason", ""))
    return Approval(document["by"], document["baseline"], tuple(grants), reason)


def _verifies(statement: bytes, signature: str, key: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="scopeguard-") as directory:
        allowed, armoured = Path(directory, "allowed"), Path(directory, "signature")
        allowed.write_text(f"signer {bare_key(key)}\n")
        armoured.write_text(
            f"-----BEGIN SSH SIGNATURE-----\n{signature}\n-----END SSH SIGNATURE-----\n"
        )
        options = ["-n", NAMESPACE, "-I", "signer", "-f", str(allowed), "-s", str(armoured)]
        return _run("-Y", "verify", *options, stdin=statement).returncode == 0


def _ssh_keygen(*arguments: str, stdin: bytes = b"") -> bytes:
    done = _run(*arguments, stdin=stdin)
    if done.returncode:
        raise CannotJudge("ssh-keygen failed:", *done.stderr.decode(errors="replace").splitlines())
    return done.stdout


def _run(*arguments: str, stdin: bytes) -> subprocess.CompletedProcess[bytes]:
    try:
        command = ["ssh-keygen", *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise CannotJudge("Signed approvals need ssh-keygen. Install OpenSSH 8.2+.") from error
