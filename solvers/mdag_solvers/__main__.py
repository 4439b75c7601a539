"""Makes `python -m mdag_solvers` the `mdag` command, which is how torchrun starts it."""

from mdag_solvers.cli import main

if __name__ == "__main__":
    main(prog_name="mdag")
