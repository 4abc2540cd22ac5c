"""Source text as roles and fingerprints. Knows nothing of tests."""
