import pytest

from tests.cli.site import Site, is_alive


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    if hasattr(site, "daemon") and is_alive(site.daemon):
        site.stop()
