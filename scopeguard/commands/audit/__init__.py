"""`audit`: what a gate would have stopped in past history, and what would stop less."""
