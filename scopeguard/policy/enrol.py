"""Adds a signer to the text of a policy, keeping every line that is there."""

import re
from collections.abc import Mapping

from scopeguard.errors import CannotJudge
from scopeguard.model import Rule
from scopeguard.policy.parse import parse_policy
from scopeguard.policy.source import InvalidPolicy
from scopeguard.policy.terms import POLICY_PATH


def with_signer(text: str, name: str, key: str, rules: Mapping[str, Rule]) -> str:
    signers = parse_policy(POLICY_PATH, text.encode(), POLICY_PATH, rules).signers
    if any(enrolled.split()[:2] == key.split() for enrolled in signers.values()):
        return text
    if name in signers:
        raise CannotJudge(f"{name} already has another key. Give --signer-name, or edit [signers].")
    newline = "\r\n" if "\r\n" in text else "\n"
    entry = f'"{name}" = "{key}"'
    ended = text if text.endswith("\n") or not text else text + newline
    if header := re.search(r"(?m)^\ufeff?[ \t]*\[ *signers *\].*\n", ended):
        edited = ended[: header.end()] + entry + newline + ended[header.end() :]
    else:
        edited = ended + newline.join(["", "[signers]", entry, ""])
    try:
        parse_policy(POLICY_PATH, edited.encode(), POLICY_PATH, rules)
    except InvalidPolicy as error:
        raise CannotJudge(*error.args, f"Add it to [signers] by hand: {entry}") from error
    return edited
