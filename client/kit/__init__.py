"""For bot authors: playing on a server, debugging, starter files and PettingZoo."""
