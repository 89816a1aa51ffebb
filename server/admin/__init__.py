"""The admin socket: its messages, the server's side of them, and the operator's client."""
