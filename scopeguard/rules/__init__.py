"""One file a rule: each turns a Case into findings, and prints nothing."""
