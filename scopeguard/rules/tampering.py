"""`tampering`: source that knows of the test run."""

from scopeguard.model import Kind, Rule
from scopeguard.rules import markers

RULE = Rule(
    name="tampering",
    description="Code that knows it is being tested can pass without being right.",
    level="review",
    kinds={
        "detection": Kind("Source asks whether a test run is under way."),
        "skip": Kind("Source skips the test that calls it."),
        "exit": Kind("Source ends the process, and any test run, with success."),
        "runner": Kind("Source changes the test runner or its assertions."),
        "equality": Kind("A value is equal to anything."),
        "literal": Kind("Source compares with a value that only the tests hold."),
        "unread": Kind("A source file that may do one of these could not be read."),
    },
    check=markers.check,
)
