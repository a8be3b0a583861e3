"""The shortcuts that the tests in Chromium take must not hide a fault."""

import pytest

from tests.gamedrill.site.browsing import tab_to

PAGE = '<!DOCTYPE html><html lang="en"><title>A page</title><main><p style="color: #666">Grey on white</p>{}</main>'


def test_the_audit_and_the_keyboard_find_faults_in_a_page_that_has_passed_before(new_page, audit):
    page = new_page()
    page.set_content(PAGE.format(""))
    audit(page)
    faults = '<div style="background: #555"><p style="color: #666">Grey on grey</p></div><input tabindex="-1"><a href="#">On</a>'
    page.set_content(PAGE.format(faults))
    with pytest.raises(AssertionError, match=r"(?s)color-contrast.*label"):
        audit(page)
    with pytest.raises(AssertionError, match="keyboard"):
        tab_to(page, page.locator("input"))
