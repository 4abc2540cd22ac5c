"""Lines that use a network API."""

from scopeguard.formats.text import shorten
from scopeguard.markers.search import BY_ENDING, SourceText, matches, words
from scopeguard.model import Lines, Observation

MAX_TEXT = 500  # on each side of a match; bundles have lines of megabytes
COMMENT_SIGNS = ("//", "/*", "* ", "# ")


def first_network_use(text: SourceText) -> Observation | None:
    if not text.ending:
        return None
    for line, match in matches(BY_ENDING[text.ending].network, text.data):
        start, end = match.span()
        before = text.data[max(0, start - MAX_TEXT) : end].rpartition(b"\n")[2]
        whole_line = words(before + text.data[end : end + MAX_TEXT].partition(b"\n")[0])
        if not whole_line.startswith(COMMENT_SIGNS):
            message = f"The file starts to use the network: {shorten(whole_line)}"
            subject = words(match.group()).strip(" ;:&|=(`.")
            return Observation("added", message, subject, new=Lines(line, line))
    return None
