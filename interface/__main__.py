"""`python -m amplia` is the `amplia` command."""

from amplia.cli import main

if __name__ == "__main__":
    main()
