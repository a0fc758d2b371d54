"""Choosing which of this computer's addresses goes in links and QR codes."""

from games.features.common.queries.addresses import Network, choice_file
from games.features.common.services.base import Refused


def choose_address(address: str, *, among: list[Network]) -> None:
    if address not in [network.address for network in among]:
        raise Refused("This computer is not on that network any more. Choose one from the list.")
    choice_file().write_text(address)
