"""What judges a patch, found by following what the baseline runs and loads."""
