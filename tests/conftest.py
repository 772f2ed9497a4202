import pytest
from hypothesis import settings

from pycheck.checker.builtins import NAMES
from pycheck.checker.decide import Checker
from pycheck.cli import main
from pycheck.errors import Source
from pycheck.language.certificate import Loader
from pycheck.process import prepare_process
from pycheck.search.strategy import SeededSearch

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# As in a worker process, where the product evaluates.
prepare_process()


@pytest.fixture(scope="session")
def decide():
    """The result of the last statement of a certificate's text, checked in this process."""

    def last_result(text):
        statements = Loader(NAMES).read(Source("test.cert", text)).statements
        return Checker(SeededSearch()).decide(statements[-1])

    return last_result


@pytest.fixture
def run(capfd):
    """Runs the command line, and gives its exit status, output and error output."""

    def command(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as usage:
            status = usage.code
        return status, *capfd.readouterr()

    return command
