"""The server's speed beside Colyseus and boardgame.io. docs/benchmarks.md gives the method."""
