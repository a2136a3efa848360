"""The `mcexam` command."""

import gc
import sys


def main() -> None:
    # Start-up and long logs allocate many objects and free none: collecting often only costs time.
    gc.set_threshold(1_000_000)
    from mcexam.cli import run

    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
