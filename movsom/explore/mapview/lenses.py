"""Lenses colour the whole map by one fact.

A lens gives each movie a step of its legend, and the ground the mean step of the movies around.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from movsom.explore.mapview.chart import Answer, Chart
from movsom.explore.mapview.land import packed, relief_raster
from movsom.opinions.tags import entered_tags, loaded_movies

GROUND_SHADES = 48
MOST_NAMED = 300
FEWEST_FOR_AN_AVERAGE = 3


def decade(chart: Chart) -> Answer:
    years = chart.gather(chart.atlas.model.facts.years, lambda movie: movie.description.year or 0)
    newest = int(years.max(initial=0)) // 10 * 10
    starts = list(range(newest - 60, newest + 1, 10))
    legend = [f"< {starts[0]}", *(f"{start}s" for start in starts)]
    return graded(chart, np.where(years > 0, years, np.nan), starts, legend)


def popularity(chart: Chart) -> Answer:
    bounds = [3, 10, 30, 100] if chart.counts.max(initial=0) < 3000 else [3, 10, 100, 1000, 10000]
    legend = ["< 3", *(f"{bound:,}+" for bound in bounds)]
    return graded(chart, chart.counts.astype(float), bounds, legend)


def average(chart: Chart) -> Answer:
    averages = np.where(chart.counts >= FEWEST_FOR_AN_AVERAGE, chart.averages, np.nan)
    return by_stars(chart, averages, [2.7, 3, 3.3, 3.6, 3.9])


def umatrix(chart: Chart) -> Answer:
    relief = relief_raster(chart.atlas.model.movie_map, chart.frame)
    legend = ["Much alike", "Alike", "Mixed", "Unlike", "Sharp border"]
    steps = (1 + np.rint(relief * (len(legend) - 1))) * chart.raster(1)
    return lens(legend, steps, relief)


FIXED_LENSES: dict[str, Callable[[Chart], Answer]] = {
    build.__name__: build for build in (decade, popularity, average, umatrix)
}


def genre(chart: Chart, name: str) -> Answer:
    trained = chart.atlas.model.facts.genres.movies_with([name])
    return chosen(chart, chart.gather(trained, lambda movie: name in movie.description.genres))


def tag(chart: Chart, name: str) -> Answer:
    """From the tags as they are now, so that a new one shows at once."""
    entered = entered_tags().filter(name=name).values_list("movie", flat=True)
    return chosen(chart, np.isin(chart.ids, [*entered, *_tagged_in_the_data_set(name)]))


def _tagged_in_the_data_set(name: str) -> list[int]:
    loaded = loaded_movies()
    if '"' not in name:
        return list(loaded.filter(tags__has_key=name).values_list("movie", flat=True))
    # SQLite's JSON paths cannot name a key that holds a quotation mark.
    quoting = loaded.filter(tags__icontains='\\"').values_list("movie", "tags")
    return [movie for movie, tags in quoting if name in tags]


def chosen(chart: Chart, has_it: NDArray[np.bool_]) -> Answer:
    """A lens that lights up some movies, and the ground where they gather."""
    share = surrounding_mean(chart, has_it.astype(float))
    count = int(has_it.sum())
    legend = [f"{count:,} movie{'' if count == 1 else 's'}"]
    ground = share / max(share.max(), 0.1)
    return lens(legend, chart.raster(has_it), ground) | named(chart, has_it)


def named(chart: Chart, has_it: NDArray[np.bool_]) -> Answer:
    """The best known of a lens's movies, whose titles go before all others."""
    return {"movies": chart.entries(np.flatnonzero(has_it)[:MOST_NAMED])}


def by_stars(chart: Chart, stars: NDArray[np.float64], bounds: Sequence[float]) -> Answer:
    legend = [f"< {bounds[0]:g}★", *(f"{bound:g}★{'+' * (bound < 5)}" for bound in bounds)]
    return graded(chart, stars.round(1), bounds, legend)


def graded(
    chart: Chart, values: NDArray[np.float64], bounds: Sequence[float], legend: list[str]
) -> Answer:
    """`bounds` are where the second and later steps begin. NaN is unknown."""
    steps = np.where(np.isnan(values), np.nan, np.digitize(values, bounds))
    ground = surrounding_mean(chart, steps / len(bounds))
    return lens(legend, chart.raster(np.nan_to_num(steps + 1)), ground)


def lens(legend: list[str], steps: NDArray[np.float64], ground: NDArray[np.float64]) -> Answer:
    """`ground` runs from 0, the first step's colour, to 1, the last's."""
    shades = packed(ground.clip(0, 1) * GROUND_SHADES)
    return {"legend": legend, "steps": packed(steps), "ground": shades, "movies": []}


def surrounding_mean(chart: Chart, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """A raster of the mean of the known values near each cell, tending to that of all."""
    known = ~np.isnan(values)
    sums = chart.haze(np.where(known, values, 0))
    weights = chart.density if known.all() else chart.haze(known)
    overall = values[known].mean() if known.any() else 0
    return np.asarray((sums + 0.01 * overall) / (weights + 0.01))
