"""An event's stages, for its standings and its board."""

from games.features.common.queries.plain_sql import Select
from games.models import Event, Stage

_STAGES = Select(Stage)


def stages_of(event: Event) -> list[Stage]:
    stages = _STAGES.where("own.event_id = %s ORDER BY own.number", event.pk)
    for stage in stages:
        stage.event = event
    return stages
