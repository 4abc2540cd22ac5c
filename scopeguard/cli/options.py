"""Options that several commands share."""

from pathlib import Path

import click

org_policy_option = click.option(
    "--org-policy",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An organisation's policy, which the repository's can tighten and never loosen.",
)
