"""Where the page is, and the names by which it may be asked for."""

import ipaddress
import re
import socket
import sys
from dataclasses import dataclass

import ifaddr

LOOPBACK = "127.0.0.1"
HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
"""What home networks put after a machine's name. Nobody outside can register these."""

_SITE = ipaddress.ip_network("fc00::/7")
"""The IPv6 addresses that the internet does not route."""
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::[0-9]{1,5})?")


@dataclass(frozen=True, slots=True)
class Address:
    port: int
    loopback: bool

    @property
    def host(self) -> str:
        """The page's host. It is never cached, since the service starts before the network."""
        return LOOPBACK if self.loopback else _network_address() or f"{_own_name()}.local"

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/"

    def link(self, code: str) -> str:
        """Return a pairing link. The code follows a #, so that no log on the way sees it."""
        return f"{self.url}#code={code}"

    def accepts_host(self, header: str) -> bool:
        """Return whether a Host header names this machine, which stops DNS rebinding."""
        if not (found := _HOST.fullmatch(header.lower())):
            return False
        name = found[1] or found[2]
        try:
            return ipaddress.ip_address(name).is_loopback or not self.loopback
        except ValueError:
            own = () if self.loopback else (_own_name() + domain for domain in HOME_DOMAINS)
            return name == "localhost" or name in own


def is_nearby(client: str) -> bool:
    """Return whether a client is on one of this machine's own networks, as far as can be told.

    A home's router keeps the internet away from an IPv4 address, but not always from an IPv6 one.
    """
    address = ipaddress.ip_address(client)
    if address.version == 4 or address.is_loopback or address.is_link_local or address in _SITE:
        return True
    own = (ip.ip[0] for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv6)
    return any(address in ipaddress.ip_network((each, 64), strict=False) for each in own)


def _own_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _network_address() -> str | None:
    """Return the IPv4 address of the first wireless interface that has one, or else a wired one."""
    if sys.platform != "linux":  # these are Linux's names for interfaces
        return None
    addresses = (
        ip.ip
        for kind in ("wl", ("en", "eth"))
        for adapter in ifaddr.get_adapters()
        if adapter.nice_name.startswith(kind)
        for ip in adapter.ips
    )
    return next((address for address in addresses if isinstance(address, str)), None)
