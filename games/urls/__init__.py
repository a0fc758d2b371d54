"""Every route of the site. Each module of this package lists one feature's `urlpatterns`."""

from importlib import import_module
from pkgutil import iter_modules

urlpatterns = [
    route
    for feature in iter_modules(__path__)
    for route in import_module(f"{__name__}.{feature.name}").urlpatterns
]
