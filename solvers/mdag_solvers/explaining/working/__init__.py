"""Working as school shows it. Each line is built as expressions, checked exactly, and only then written."""
