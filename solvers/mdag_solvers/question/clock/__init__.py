"""Times of day. In a program, one is a number of minutes after midnight."""
