"""Rooms as the client knows them, and what it stores between runs."""
