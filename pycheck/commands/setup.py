"""`pycheck setup`."""

from argparse import ArgumentParser, Namespace

from pycheck.bridge.toolchain import ensure_toolchain

EXAMPLE = 'export PATH="$(pycheck setup | tail -n 1):$PATH"'


def configure(parser: ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: Namespace) -> int:
    toolchain = ensure_toolchain()
    print(f"Lean {toolchain.version} is in\n{toolchain.folder}")
    return 0
