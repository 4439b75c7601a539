"""Loads plug-ins, and takes a text or a program to a `Solution`."""
