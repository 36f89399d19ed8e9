from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="folder with the public data/ and logs/")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--shared") is None:
        for item in items:
            if "real_data" in item.keywords:
                item.add_marker(pytest.mark.skip(reason="needs --shared FOLDER"))


@pytest.fixture(scope="session")
def shared(request):
    return request.config.getoption("--shared").resolve()
