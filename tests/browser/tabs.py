"""Using the row of tabs at the top of a page."""


def open_tab(page, name):
    """Follow a tab, by way of More if it is there."""
    link = page.locator(".tabs a", has_text=name)
    link.wait_for(state="attached")
    if not link.is_visible():
        page.locator(".tabs summary").click()
    link.click()
    page.wait_for_load_state()
