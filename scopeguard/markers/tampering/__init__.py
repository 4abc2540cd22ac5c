"""Source that knows of the test run."""
