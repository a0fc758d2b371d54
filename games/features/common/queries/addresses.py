"""The address at which phones can reach this site."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

#: Interfaces of containers, virtual machines and tunnels, which no phone on the wifi can reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg", "zt")


def wifi_addresses() -> list[str]:
    """This machine's own IPv4 addresses, the likeliest for a home or hall wifi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL) or "virtual" in name
        for ip in (ip_address(one.ip) for one in adapter.ips if isinstance(one.ip, str)):
            if not (ip.is_loopback or ip.is_link_local):
                wireless = name.startswith("wl") or "wi-fi" in name or "wireless" in name
                found.append((virtual, not ip.is_private, not wireless, str(ip)))
    return [address for *_, address in sorted(found)]


def is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def site_address(request: HttpRequest) -> str:
    """Where a phone should go, even while the organiser browses on localhost. No trailing slash."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    seen = urlsplit(f"{request.scheme}://{request.get_host()}")
    if is_this_machine(seen.hostname or "") and (addresses := wifi_addresses()):
        return f"{seen.scheme}://{addresses[0]}{f':{seen.port}' if seen.port else ''}"
    return seen.geturl()
