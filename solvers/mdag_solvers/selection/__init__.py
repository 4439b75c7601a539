"""Chooses among a solver's candidates, and says how sure the choice is."""
