"""A bot or a built-in level in a process: loading it, asking it for moves, limiting it."""
