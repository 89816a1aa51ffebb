"""Tournaments: their menus and tables, and their reports for the command line."""
