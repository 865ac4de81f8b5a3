"""Builds what the first requests would otherwise wait for."""

from movsom.explore.atlas import Atlas, atlas_of, current_atlas
from movsom.explore.cards import read_best_known
from movsom.explore.finding import search_of
from movsom.explore.mapview.chart import chart_of
from movsom.latest import Latest
from movsom.opinions.importing.identities import whole_catalogue
from movsom.training.published import Published

_warm: Latest[None] = Latest()


def prepare_version(version: Published) -> None:
    """What nearly every request needs, before any request uses the version."""
    _prepare(atlas_of(version))


def warm_up() -> None:
    if (atlas := current_atlas()) is None:
        search_of(None)
    else:
        # Each time, since asking is what lets go of the earlier version's chart and search.
        _prepare(atlas)
        _warm.get(atlas.key, lambda: _finish(atlas))


def _prepare(atlas: Atlas) -> None:
    search_of(atlas)
    facts = atlas.model.facts
    _ = chart_of(atlas).outline, facts.tags.columns, facts.tags.by_label, facts.directors.by_label


def _finish(atlas: Atlas) -> None:
    whole_catalogue().index_titles()
    read_best_known(atlas)
