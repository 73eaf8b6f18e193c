"""`python -m citadels_experiments` is the same as `citadels`."""

from citadels_experiments.cli import main

if __name__ == "__main__":
    main()
