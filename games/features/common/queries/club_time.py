"""A club's time zone, which decides what today is and how every time is shown.

`access` calls `keep_time` for whatever a request opens, and a job calls it for its club. After that, Django's
`timezone.localdate()` and the templates' filters are in the club's time. `Guard` resets it for each request.
"""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.utils import timezone


def keep_time(zone: str | None) -> None:
    """Use a club's zone on this thread. With none, or one that this computer lacks, use the site's."""
    try:
        timezone.activate(ZoneInfo(zone) if zone else timezone.get_default_timezone())
    except (ZoneInfoNotFoundError, ValueError):
        timezone.deactivate()
