"""Limits on the size of programs. Passing one raises LimitError."""

MAX_CHARACTERS = 20_000_000
MAX_OPERATIONS = 200_000
MAX_TREE_NODES = 500_000
MAX_NESTING = 100_000
MAX_DIGITS = 4_000  # Python refuses to print an integer of more than 4,300 digits
MAX_BITS = (10**MAX_DIGITS).bit_length() - 1  # an integer of this many bits has at most MAX_DIGITS digits
