"""Lines of source that silence a check, use the network or know of the test run."""
