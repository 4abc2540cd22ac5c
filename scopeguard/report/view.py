"""Where a report is shown, as far as that changes how it is written."""

from typing import NamedTuple


class View(NamedTuple):
    folded: bool = True  # False shows every finding, however many there are
    # For a terminal:
    columns: int | None = None
    restorable: frozenset[str] = frozenset()  # paths with no uncommitted work to lose
    in_subdirectory: bool = False  # pasted commands need paths from the root
    # For a comment. Files are at BLOBS/COMMIT/PATH; the default works on a pull request's page.
    blobs: str = "../blob"
    reviews: bool = True  # whether a review on the host approves


DEFAULT_VIEW = View()
