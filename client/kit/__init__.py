"""Running bots: in processes of their own, on a server, and under a debugger."""
