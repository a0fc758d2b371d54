"""What `serve` prints once it is up."""

import io
from ipaddress import ip_address

import segno
from django.conf import settings

from games.features.common.queries.addresses import wifi_addresses


def welcome(host: str, port: int, *, setup_token: str, colour: bool) -> str:
    bound = ip_address(host)
    hosts = wifi_addresses() if bound.is_unspecified else [] if bound.is_loopback else [host]
    for_phones = [settings.PUBLIC_URL] if settings.PUBLIC_URL else [_url(one, port) for one in hosts]
    here = _url("localhost" if bound.is_unspecified else host, port)
    address = for_phones[0] if for_phones else here

    lines = ["", f"Euchre League is running at {address}", ""]
    if for_phones:
        phones = "Phones" if settings.PUBLIC_URL else "Phones on the same wifi"
        lines += [_qr(address, colour), f"{phones} can scan this code, or open that address."]
        if for_phones[1:]:
            lines.append(f"If they can't reach it, try {' or '.join(for_phones[1:])}")
    elif bound.is_loopback:
        lines.append("Only this computer can reach it. Leave out --host to let phones in.")
    else:
        lines.append("This computer is on no network, so phones can't reach it. Join a wifi and start again.")
    if setup_token:
        lines += ["", "To make the first organiser's account, open this link. It works once:"]
        lines.append(f"  {address}/setup/{setup_token}/")
    lines += [
        "",
        f"Data folder: {settings.DATA_DIR}",
        "Keep this running while people play. Ctrl+C stops it.",
    ]
    return "\n".join(lines)


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _qr(address: str, colour: bool) -> str:
    drawing = io.StringIO()
    segno.make(address).terminal(out=drawing, compact=True, border=2)
    # The blocks are the code's light squares, so a terminal with dark text would show its negative.
    start, end = ("\x1b[97;40m", "\x1b[0m") if colour else ("", "")
    return "".join(f"  {start}{line}{end}\n" for line in drawing.getvalue().splitlines())
