import sys

from pycheck.cli import main

if __name__ == "__main__":
    sys.exit(main())
