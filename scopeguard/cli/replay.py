"""`scopeguard replay`."""

from pathlib import Path

import click

from scopeguard.cli.options import org_policy_option
from scopeguard.cli.output import say
from scopeguard.git.patch import Reader
from scopeguard.git.repository import Repository
from scopeguard.packets.packet import read_packet
from scopeguard.packets.replay import drift, replay
from scopeguard.report import words

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("replay")
@click.argument("file", type=FILE, metavar="PACKET")
@click.option("--at", metavar="REV", help="Also name what has drifted between it and REV.")
@click.option("--policy", type=FILE, help="The policy of a packet that was made with --policy.")
@org_policy_option
def command(file: Path, at: str | None, policy: Path | None, org_policy: Path | None) -> int:
    """Derive PACKET again from the repository. Nothing is executed.

    Exit codes: 0 it holds, 1 it differs or REV has drifted, 2 it is malformed or its commits
    are not here.
    """
    packet, claims = read_packet(file)
    with Repository() as repo:
        reader = Reader(repo)
        report, found, remarks = replay(reader, packet, claims, policy, org_policy)
        drifted = [] if at is None else drift(reader, report, at)
    if found:
        say(["The packet does not hold:", *(f"  {line}" for line in found)])
    else:
        say([f"The packet holds. {words.verdict(report)}: {words.tally(report)}."])
        # Its author chose the two commits, so the reader has to see which they are.
        say([f"Range: {packet['baseline'][:7]}..{packet['candidate'][:7]}", *remarks])
        say([*words.task_lines(report), *words.closing_lines(report)])
        say(f"Open decision: {decision}" for decision in claims.decisions)
    if drifted:
        say([f"{at} has drifted since:", *(f"  {line}" for line in drifted)])
    elif at is not None:
        say([f"Nothing has drifted at {at}."])
    return int(bool(found or drifted))
