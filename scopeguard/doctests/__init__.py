"""Examples in documentation that a runner executes: tests inside a source file."""
