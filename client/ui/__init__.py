"""Menus, forms, commands and wording, written once for every way of showing them."""
