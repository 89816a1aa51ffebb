"""Reaching a server: addresses, dialling, logging in, the session and LAN discovery."""
