"""The search that writes designs.json: `python -m games.seating.design_search`. The site never runs it."""
