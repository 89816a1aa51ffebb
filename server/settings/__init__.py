"""A dedicated server's settings, from the config file, the environment and flags."""
