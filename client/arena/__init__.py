"""Bots against each other, offline: `run.run_arena` plays a `match.Match` and gives a report."""
