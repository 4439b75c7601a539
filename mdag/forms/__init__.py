"""The written forms of a program, and their parsers."""
