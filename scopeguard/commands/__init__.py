"""What the local commands do, apart from parsing their words and printing."""
