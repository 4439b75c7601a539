"""Training: settings, the corpus, and one loop for every solver. Only this package imports torch."""
