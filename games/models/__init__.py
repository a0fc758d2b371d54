"""Storage and its constraints, a file per topic."""

from games.formats import StageOptions as StageOptions
from games.models.cards import CardEntry as CardEntry
from games.models.clubs import Club as Club
from games.models.clubs import Player as Player
from games.models.clubs import Team as Team
from games.models.entrants import Bye as Bye
from games.models.entrants import Entrant as Entrant
from games.models.entrants import KeptApart as KeptApart
from games.models.events import Event as Event
from games.models.events import Match as Match
from games.models.events import Round as Round
from games.models.events import Stage as Stage
from games.models.fixtures import Award as Award
from games.models.fixtures import Fixture as Fixture
from games.models.fixtures import Playoff as Playoff
from games.models.games import Game as Game
from games.models.games import Hand as Hand
from games.models.games import Removal as Removal
from games.models.games import Seat as Seat
from games.models.links import Actor as Actor
from games.models.links import Link as Link
from games.models.log import Change as Change
from games.models.rulings import Ruling as Ruling
from games.models.seasons import Season as Season
from games.models.uploads import Upload as Upload
