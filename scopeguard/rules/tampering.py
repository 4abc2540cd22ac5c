"""`tampering`: source that knows of the test run."""

from scopeguard.model import Kind, Rule

RULE = Rule(
    name="tampering",
    description="Code that knows it is being tested can pass without being right.",
    level="review",
    kinds={"detection": Kind("Source asks whether a test run is under way.")},
)
