"""Reading and writing files, showing progress, and counting cores."""
