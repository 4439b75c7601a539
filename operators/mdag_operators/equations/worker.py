"""The equation worker's loop: a request a line on standard input, a reply a line on output."""

from __future__ import annotations

import faulthandler
import json
import sys

from mdag import LimitError
from mdag_operators.equations.real_solutions import solve_request
from mdag_operators.equations.worker_client import TIME_LIMIT


def main() -> None:
    for line in sys.stdin:
        # If the parent dies meanwhile, nobody is left to kill this process.
        faulthandler.dump_traceback_later(2 * TIME_LIMIT, exit=True)
        try:
            reply = solve_request(json.loads(line))
        except LimitError as error:
            reply = {"limit": error.message}
        except Exception as error:  # sympy gives up in many ways
            reply = {"limit": f"sympy could not solve these equations ({type(error).__name__})"}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
