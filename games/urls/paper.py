from django.urls import path

from games.views import paper, paper_cards, printing

urlpatterns = [
    path("events/<int:pk>/paper/", paper.paper, name="event-paper"),
    path("events/<int:pk>/paper/begin/", paper.begin, name="event-paper-begin"),
    path("events/<int:pk>/paper/cards/", paper_cards.cards, name="event-cards"),
    path("events/<int:pk>/print/", printing.hub, name="event-print"),
    path("events/<int:pk>/print/signs/", printing.signs, name="print-signs"),
    path("events/<int:pk>/print/poster/", printing.poster, name="print-poster"),
    path("events/<int:pk>/print/cards/", printing.cards, name="print-cards"),
    path("events/<int:pk>/print/sheets/", printing.sheets, name="print-sheets"),
    path("events/<int:pk>/print/chart/", printing.chart, name="print-chart"),
    path("events/<int:pk>/print/standings/", printing.standings, name="print-standings"),
]
