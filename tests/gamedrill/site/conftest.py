from contextlib import ExitStack

import pytest

from gamedrill.site.web.app import create_app
from gamedrill.site.web.context import Site
from tests.gamedrill.site.support import visiting
from tests.support import FIXED, HEAD


@pytest.fixture
def client():
    """Of a site with no build."""
    return create_app(Site(None, typed_games=True)).test_client()


@pytest.fixture
def open_site(course):
    """Builds with the given settings, and serves that."""
    with ExitStack() as stack:

        def opened(settings="", body=FIXED, **options):
            course.build(body, head=HEAD + settings, **options)
            return stack.enter_context(visiting(course))

        yield opened
