"""What only a dedicated server has: a config file, logs, metrics and the admin commands."""
