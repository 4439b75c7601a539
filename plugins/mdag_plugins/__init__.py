"""The built-in solvers. They arrive through entry points, so nothing imports this package."""
