"""Five pencil-and-paper games for the terminal: `protocol`, `server` and `client`."""
