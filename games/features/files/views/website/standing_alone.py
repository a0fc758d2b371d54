"""Making a page's tree of elements stand without the server. The rules name no page, so they fit new ones."""

from collections.abc import Callable

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring, fragments_fromstring

_CONTROLS = ".//button | .//select | .//textarea | .//input[not(@type='hidden')]"


def parse(content: bytes) -> HtmlElement:
    # The usual parser calls back into Python to choose each element's class, which only forms need.
    parser = HTMLParser(encoding="utf-8", collect_ids=False)
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    return document_fromstring(content, parser=parser)


def fill_in(page: HtmlElement, fetch: Callable[[str], str]) -> None:
    """Put in the parts that the live page asks for as soon as it has loaded."""
    for slot in page.xpath("//@hx-trigger[.='load']/parent::*[@hx-get]"):
        part = fetch(slot.get("hx-get")).strip()
        slot.clear(keep_tail=True)
        slot.tag = "div"
        slot.extend(fragments_fromstring(f"<div>{part}</div>"))


def drop_controls(page: HtmlElement) -> None:
    """Scripts, forms and polling all need the server."""
    for form in list(page.iter("form")):
        if form.xpath(_CONTROLS):
            form.drop_tree()
        else:
            form.tag = "div"
    for control in list(page.iter("script", "template", "input", "button", "select", "textarea")):
        control.drop_tree()
    for setting in page.xpath("head/meta[@name='htmx-config']"):
        setting.drop_tree()
    for_scripts = page.xpath("//@*[starts-with(name(), 'hx-') or starts-with(name(), 'data-')]")
    etree.strip_attributes(page, "action", "method", *{value.attrname for value in for_scripts})


def relink(page: HtmlElement, locate: Callable[[str], str | None]) -> None:
    """Give each link its published address. One with none goes if it is a control, and else becomes text."""
    for element in page.xpath("(//@href | //@src)/.."):
        name = "href" if element.get("href") is not None else "src"
        if element.get(name).startswith("#"):
            continue
        if address := locate(element.get(name)):
            element.set(name, address)
        else:
            _unlink(element)
    _drop_empty(page)
    places = set(page.xpath("//@id", smart_strings=False))
    for link in page.xpath("//a[starts-with(@href, '#')]"):
        if link.get("href")[1:] not in places:
            _unlink(link)
    # A choice of one is no choice.
    for choices in list(page.iter("nav")):
        if "pills" in choices.classes and len(choices.findall(".//a")) < 2:
            choices.drop_tree()
    _drop_empty(page)


def _unlink(element: HtmlElement) -> None:
    parent = element.getparent()
    is_control = "button" in element.get("class", "").split() or list(element.iterancestors("nav"))
    is_whole_line = parent.tag == "p" and parent.text_content().strip() == element.text_content().strip()
    if element.tag != "a" or is_control or is_whole_line:
        element.drop_tree()
    else:
        del element.attrib["href"]


def _drop_empty(page: HtmlElement) -> None:
    """Take out the boxes that held only what has gone. Inner ones go first."""
    for box in reversed(list(page.iter("p", "div", "nav", "section", "details"))):
        if (box.text or "").strip() or any(child.tag != "summary" for child in box):
            continue
        if not any((child.tail or "").strip() for child in box):
            box.drop_tree()
