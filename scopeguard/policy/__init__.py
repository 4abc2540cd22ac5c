"""The standing rules and one job's task: their shape, and how they are read."""
