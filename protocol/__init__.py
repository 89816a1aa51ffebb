"""What both ends agree on: frames, messages, rules and records.

No clock, no global chance and no I/O, other than in `plugin.py` and `files.py`.
"""
