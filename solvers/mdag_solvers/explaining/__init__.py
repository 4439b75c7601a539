"""A solution as people read it: `explain` words it, and `rendering` writes that in each format."""
