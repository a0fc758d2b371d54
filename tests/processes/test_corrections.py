"""A server keeps some of what it has worked out. A correction made by another process must still show."""

import re

SET_UP = """
from games.models import Club
from games.features.tournaments.services.codes import event_link
from tests.tournaments.making import make_tournament, score, start_next
event = make_tournament(8)
Club.objects.update(is_public=True)
game = score(start_next(event)[0], (10, 4))
print(event.club_id, event.pk, event_link(event).token, game.seats.get(number=1).player_id)
"""
CORRECT = """
from games.models import Game
from tests.tournaments.making import score
score(Game.objects.get(table=1), (4, 13))
"""


def test_a_correction_by_another_process_shows_at_once(new_site):
    site = new_site()
    server = site.serve()
    club, event, token, player = site.python(SET_UP).split()

    def shown(path):
        reply = server.ask(path, headers={"Cookie": f"player_{club}={player}"})
        assert reply.status == 200
        return " ".join(re.sub("<[^>]*>", " ", reply.text).split())

    # Only the corrected score can put these on each page.
    news = {
        f"/e/{token}/": "Won 13–4",
        f"/events/{event}/board/?slide=standings": " 13 ",
        f"/events/{event}/stats/": " 13.0",
        f"/clubs/{club}/stats/": " 13.0",
    }
    assert [path for path, figure in news.items() if figure in shown(path)] == []
    site.python(CORRECT)
    assert [path for path, figure in news.items() if figure not in shown(path)] == []
