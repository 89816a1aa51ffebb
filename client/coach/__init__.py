"""Reasons for moves, reviews, puzzles, guided games and progress. No I/O and no interface."""
