"""Marks a class's answers, from the bytes of a spreadsheet to the bytes of the results."""
