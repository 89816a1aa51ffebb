"""What both ends agree on: frames, messages, rules and records.

No clock, no global chance, and no I/O other than finding the installed game plug-ins.
"""
