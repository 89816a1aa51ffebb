"""Rooms in memory: the commit queue, pushes, clocks and the computer's seats."""
