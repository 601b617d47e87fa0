import socket
from pathlib import Path

import pytest

from tests.deployments.support import Newsroom, Process
from tests.projects import EXAMPLE


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test here starts servers and several crawls."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def newsroom():
    with Newsroom() as site:
        yield site


@pytest.fixture
def start(tmp_path):
    """Start commands in the background. What is left of them is killed after the test."""
    started = []

    def start(*command, cwd=EXAMPLE):
        started.append(Process(command, cwd, tmp_path / f"process-{len(started)}.log"))
        return started[-1]

    yield start
    for process in started:
        process.kill_group()


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
