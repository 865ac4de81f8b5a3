"""The lists that the site offers, as cards with their reasons."""

import random
from collections.abc import Callable

import numpy as np

from movsom.explore.adviser import Adviser
from movsom.explore.cards import Card, cards_of
from movsom.explore.filters import Filters, Mask
from recommender.evidence.surroundings import KINDS, Kind
from recommender.ratings import LIKED_STARS
from recommender.recommending.keywords import shared_keywords
from recommender.recommending.recommender import Recommendation
from recommender.recommending.starters import sample_taste, starter_movies

LIKELY_LIKED = 3.5
SERENDIPITY_POOL = 200
FEW_RATINGS = 5


def for_you(adviser: Adviser, filters: Filters, count: int, kind: Kind | None = None) -> list[Card]:
    allowed = filters.rows(adviser) & adviser.open_movies
    if kind:
        allowed &= adviser.surroundings.kinds() == KINDS.index(kind)
    return _ranked(adviser, adviser.picks.top(count, allowed=allowed, dial=filters.dial))


def best_of_each_kind(
    adviser: Adviser, filters: Filters, count: int, shown: list[Card]
) -> dict[Kind, list[Card]]:
    """Leaves out those already `shown`."""
    allowed = filters.rows(adviser) & adviser.open_movies
    allowed &= ~adviser.atlas.mask(card.movie.pk for card in shown)
    kinds = adviser.surroundings.kinds()
    groups = (allowed & (kinds == kind) for kind in range(len(KINDS)))
    best = [adviser.picks.best(count, allowed=group, dial=filters.dial) for group in groups]
    cards = _ranked(adviser, adviser.picks.explained(np.concatenate(best)))
    return {kind: [card for card in cards if card.kind == kind] for kind in KINDS}


def new_for_you(adviser: Adviser, filters: Filters, count: int) -> list[Card]:
    """Movies that few have rated. Those that came after the training get up to half the list."""
    atlas = adviser.atlas
    arrivals = _suitable_newcomers(adviser, filters)
    allowed = filters.rows(adviser) & adviser.open_movies
    picks = adviser.picks.new_for_you(count, allowed=allowed) if len(adviser.profile) else []
    ids = [*arrivals[: max(count // 2, count - len(picks))], *atlas.ids(p.movie for p in picks)]
    cards = _with_kinds(adviser, adviser.cards(ids[:count]))
    for card in cards:
        card.reason = _what_is_known(adviser, card)
    return cards


def quick_pick(adviser: Adviser, movie_ids: list[int], filters: Filters, count: int) -> list[Card]:
    """What goes with the named movies. A newcomer speaks through its closest relative."""
    atlas = adviser.atlas
    named: dict[int, str] = {}
    for card in cards_of(atlas, adviser.viewer, movie_ids):
        newcomer = atlas.newcomers.get(card.movie.pk)
        row = next(iter(newcomer.kin), None) if newcomer else atlas.row(card.movie.pk)
        if row is not None:
            named.setdefault(row, card.movie.title)
    if not named:
        return []
    allowed = filters.rows(adviser) & adviser.open_movies
    picks = atlas.model.recommender.quick_pick(list(named), count, allowed=allowed)
    return _cards(adviser, picks, lambda because: f"Goes with {named[because]}")


def starters(adviser: Adviser, count: int) -> list[Card]:
    model = adviser.atlas.model
    allowed = adviser.open_movies
    rows = starter_movies(model.recommender, model.movie_map.cells, count, allowed=allowed)
    return cards_of(adviser.atlas, adviser.viewer, adviser.atlas.ids(rows))


def sample_ratings(adviser: Adviser) -> dict[int, float]:
    profile = sample_taste(adviser.atlas.model.recommender)
    return dict(zip(adviser.atlas.ids(profile.movies), profile.stars.tolist(), strict=True))


def serendipity(adviser: Adviser) -> Card | None:
    """A random one of the movies that the viewer should like and may well have missed."""
    counts = adviser.atlas.model.crowd.counts
    famous = np.quantile(counts, 0.98) if len(counts) else 0
    lesser_known: Mask = adviser.open_movies & (counts >= FEW_RATINGS) & (counts <= famous)
    rows = np.flatnonzero(lesser_known if lesser_known.any() else adviser.open_movies)
    best = rows[np.argsort(-adviser.picks.stars[rows])[: min(SERENDIPITY_POOL, len(rows) // 4 + 1)]]
    if not len(best):
        return None
    return next(iter(adviser.cards(adviser.atlas.ids([random.choice(best.tolist())]))), None)


def awaiting_ratings(adviser: Adviser, count: int) -> list[Card]:
    """The new movies queue: the latest arrivals, then the newest that few have rated."""
    atlas, model = adviser.atlas, adviser.atlas.model
    arrivals = [pk for pk in reversed(Filters().newcomers(adviser)) if pk not in adviser.done_with]
    rows = np.flatnonzero(adviser.open_movies & (model.crowd.counts < FEW_RATINGS))
    newest = rows[np.lexsort((-model.crowd.counts[rows], -model.facts.years[rows]))[:count]]
    return adviser.cards([*arrivals, *atlas.ids(newest)][:count])


def _ranked(adviser: Adviser, picks: list[Recommendation]) -> list[Card]:
    def reason(because: int) -> str:
        stars = adviser.viewer.ratings[adviser.atlas.ids([because])[0]]
        return f"Because you gave {stars:g} stars to {adviser.atlas.model.facts.titles[because]}"

    cards = _with_kinds(adviser, _cards(adviser, picks, reason))
    stars = {adviser.atlas.ids([pick.movie])[0]: pick.stars for pick in picks}
    for card in cards:
        card.stars = stars[card.movie.pk]
    return cards


def _cards(
    adviser: Adviser, picks: list[Recommendation], reason: Callable[[int], str]
) -> list[Card]:
    by_id = dict(zip(adviser.atlas.ids(pick.movie for pick in picks), picks, strict=True))
    cards = cards_of(adviser.atlas, adviser.viewer, by_id)
    for card in cards:
        pick = by_id[card.movie.pk]
        card.reason = _reputation(adviser, pick) if pick.because is None else reason(pick.because)
    return cards


def _reputation(adviser: Adviser, pick: Recommendation) -> str:
    crowd = adviser.atlas.model.crowd
    if (count := crowd.counts[pick.movie]) < FEW_RATINGS:
        return "Few have rated it, but movies of its kind should suit you"
    return f"{count:,} people give it {crowd.averages[pick.movie]:.1f} stars on average"


def _with_kinds(adviser: Adviser, cards: list[Card]) -> list[Card]:
    for card in cards:
        if card.x is not None and card.y is not None:
            card.kind = adviser.surroundings.kind((card.x, card.y))
    return cards


def _suitable_newcomers(adviser: Adviser, filters: Filters) -> list[int]:
    """Those that the viewer would not dislike, judged first by how their kin rank."""
    atlas, picks = adviser.atlas, adviser.picks
    open_ids = [pk for pk in filters.newcomers(adviser) if pk not in adviser.done_with]
    if not open_ids:
        return []
    stars = adviser.newcomer_stars
    bar = picks.stars[picks.welcome].min(initial=LIKELY_LIKED)
    appeal = {
        pk: picks.scores[atlas.newcomers[pk].kin].sum() for pk in open_ids if stars[pk] >= bar
    }
    return sorted(appeal, key=lambda pk: (-appeal[pk], -stars[pk]))


def _what_is_known(adviser: Adviser, card: Card) -> str:
    atlas, facts = adviser.atlas, adviser.atlas.model.facts
    if (row := atlas.row(card.movie.pk)) is None:
        ratings = adviser.viewer.ratings
        liked = [kin for kin in atlas.kin(card.movie.pk) if ratings.get(kin, 0) >= LIKED_STARS]
        titles = [facts.titles[kin] for kin in atlas.model.movie_rows(liked[:1])]
        return f"Just added, and akin to {titles[0]}, which you liked" if titles else "Just added"
    for keyword in shared_keywords(facts, adviser.profile, row)[:1]:
        shared = {"director": "By {}", "tag": "Tagged “{}”", "genre": "{}"}[keyword.kind]
        return f"{shared.format(keyword.name)}, like {facts.titles[keyword.movies[0]]}"
    return "Few have rated it, but movies of its kind should suit you"
