"""A table that scores over the API as a phone does: it sends a hand again until it is acknowledged."""

import http.client
import time

from tests.processes.programs import PATIENCE

#: The sides take a point each in turn, so a game to 10 lasts this long.
HANDS_IN_A_GAME = 19


class Table:
    def __init__(self, address):
        self.address, self.saved, self.retries = address, [], 0
        self.game = self._insist("/api/v1/games", {"players": ["Ann", "Bob", "Cy", "Di"]}).json
        self.path = f"/api/v1/games/{self.game['id']}"

    def next_hand(self):
        number = len(self.saved) + 1
        return {"key": f"hand-{number:04}", "number": number, "maker": (number - 1) % 2, "result": "made"}

    def send(self):
        """Try the next hand once, and give the reply."""
        return self.address.ask(f"{self.path}/hands", self.next_hand(), token=self.game["token"])

    def play(self, hands=1):
        for _ in range(hands):
            hand = self.next_hand()
            self._insist(f"{self.path}/hands", hand, token=self.game["token"])
            self.saved.append(hand["key"])

    def _insist(self, path, data, **options):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                reply = self.address.ask(path, data, **options)
            except (OSError, http.client.HTTPException):
                pass
            else:
                if reply.status not in {502, 503}:
                    assert reply.status in {200, 201}, reply.text
                    return reply
            self.retries += 1
            time.sleep(0.05)
        raise AssertionError("The server never came back")

    def check(self):
        """The server has each acknowledged hand, once and in order."""
        state = self.address.ask(self.path, token=self.game["token"]).json
        assert [hand["key"] for hand in state["hands"]] == self.saved
        assert state["scores"] == [(len(self.saved) + 1) // 2, len(self.saved) // 2]
        assert state["held"] == 0
        return state
