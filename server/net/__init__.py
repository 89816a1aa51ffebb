"""Sockets: accepting them, and carrying bytes between them and connections."""
