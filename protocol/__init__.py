"""What both ends agree on: frames, messages, rules and records. No I/O, clock or global chance."""
