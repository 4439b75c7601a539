"""Units of measure: their names, the amounts that a text gives in them, and exact conversions."""
