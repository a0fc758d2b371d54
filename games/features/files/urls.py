from django.urls import path

from games.features.files.views import api_tokens, files, imports, past_imports
from games.features.files.views.website import download

urlpatterns = [
    path("clubs/<int:pk>/imports/<int:upload>/", imports.preview, name="club-import"),
    path("clubs/<int:pk>/past-imports/<int:done>/undo/", past_imports.undo, name="club-import-undo"),
    path("clubs/<int:pk>/tokens/", api_tokens.tokens, name="club-tokens"),
    path("clubs/<int:pk>/tokens/<int:link>/revoke/", api_tokens.revoke, name="club-token-revoke"),
    path("clubs/<int:pk>/website/", download.download, name="club-website"),
    path("templates/<slug:layout>.<slug:format>", files.template, name="import-template"),
]
for scope in ("club", "season", "event"):
    start, given = f"{scope}s/<int:pk>/files/", {"scope": scope}
    urlpatterns += [
        path(start, files.files, given, name=f"{scope}-files"),
        path(start + "<slug:what>.<slug:format>", files.export, given, name=f"{scope}-export"),
    ]
