import random

import pytest

from recommender.datasets import open_source
from recommender.matching import Catalogue, Identity
from recommender.titles import parse_title

TITLES = [
    "Star Wars: Episode IV - A New Hope (1977)",
    "Star Wars: Episode V - The Empire Strikes Back (1980)",
    "Star Wars: Episode VII - The Force Awakens (2015)",
    "John Wick (2014)",
    "John Wick: Chapter Two (2017)",
    "Interview with the Vampire: The Vampire Chronicles (1994)",
    "Godfather: Part II, The (1974)",
    "Seven (a.k.a. Se7en) (1995)",
    "Monty Python's Life of Brian (1979)",
    "Charlie Wilson's War (2007)",
    "Twilight Saga: Eclipse, The (2010)",
    "Licence to Kill (1989)",
    "Blade II (2002)",
    "Inception (2010)",
    "Back to the Future Part II (1989)",
    "Che: Part One (2008)",
    "Che: Part Two (2008)",
    "Emma (1996)",
    "Emma (1996)",
    "Solaris (Solyaris) (1972)",
    "Solaris (2002)",
    "Moonlight",
]


def named(text, **ids):
    parsed = parse_title(text)
    return Identity(parsed.title, parsed.year, parsed.other_titles, ids)


CATALOGUE = Catalogue(dict(enumerate(map(named, TITLES), start=1)), {})


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("Star Wars (1977)", "Star Wars: Episode IV - A New Hope"),
        ("The Empire Strikes Back (1980)", "Star Wars: Episode V - The Empire Strikes Back"),
        ("Star Wars: The Force Awakens (2015)", "Star Wars: Episode VII - The Force Awakens"),
        ("John Wick: Chapter 2 (2017)", "John Wick: Chapter Two"),
        ("Interview with the Vampire (1994)", TITLES[5][:-7]),
        ("godfather 2", "The Godfather: Part II"),
        ("Se7en (1996)", "Seven"),
        ("Life of Brian (1979)", "Monty Python's Life of Brian"),
        ("License to Kill (1989)", "Licence to Kill"),
        ("Blade II: Bloodhunt (2002)", "Blade II"),
        ("Moonlight (2016)", "Moonlight"),
    ],
)
def test_other_spellings_find_the_movie(wanted, found):
    assert CATALOGUE.movies[CATALOGUE.match(named(wanted)).movie].title == found


@pytest.mark.parametrize(
    "wanted",
    [
        "Emma (1996)",
        "Solaris",
        "Che (2008)",
        "Seven (1997)",
        "War (2007)",
        "The Eclipse (2010)",
        "Inception: The Cobol Job (2010)",
        "Back to the Future Part III (1990)",
        "Back to the Future Part III (1989)",
        "Star Wars: The Clone Wars (2015)",
        "???",
    ],
)
def test_nothing_is_guessed(wanted):
    assert CATALOGUE.match(named(wanted)).movie is None


def test_candidates_put_the_nearest_year_first():
    found = CATALOGUE.candidates(named("Solaris (1999)"))
    assert [str(CATALOGUE.movies[key]) for key in found] == ["Solaris (2002)", "Solaris (1972)"]


def test_an_imdb_id_decides_and_vetoes():
    movies = {1: named("Emma (1996)", imdb=10, tmdb=7), 2: named("Heat (1995)")}
    catalogue = Catalogue(movies, {("imdb", 10): 1, ("tmdb", 7): 1})
    assert catalogue.match(named("Heat (1995)", imdb=10)).movie == 1
    assert catalogue.match(named("Emma (1996)", imdb=11, tmdb=7)).movie is None
    assert catalogue.match(named("Heat (1995)", imdb=12)).movie == 2


def test_hidden_movies_are_neither_matched_nor_offered():
    view = Catalogue({1: named("Heat (1995)")}, {("imdb", 10): 1}).without([1])
    wanted = named("Heat (1995)", imdb=10)
    assert (view.match(wanted).movies, view.candidates(wanted)) == ((), [])


def test_a_missing_movie_is_seldom_taken_for_another(shared_data):
    with open_source(shared_data / "ml-latest-small") as source:
        movies = {
            m.id: Identity(m.title, m.year, m.other_titles) for m in source.movies() if m.year
        }
    catalogue = Catalogue(movies, {})
    mistaken = [
        movie
        for key, movie in movies.items()
        if catalogue.match_title(Identity(movie.title, movie.year), key.__ne__).movie
    ]
    assert (len(mistaken), len(movies)) == (29, 9730)


def test_a_catalogue_that_followed_changes_matches_like_a_new_one():
    chance, movies, catalogue = random.Random(0), {}, None
    asked = [
        *map(named, TITLES),
        named("Star Wars (1977)"),
        named("godfather 2"),
        named("Incepton"),
    ]
    for _ in range(40):
        earlier, before = catalogue, catalogue and list(map(catalogue.match, asked))
        movies = {key: movie for key, movie in movies.items() if chance.random() > 0.1}
        movies |= {chance.randrange(30): named(title) for title in chance.sample(TITLES, 3)}
        catalogue, fresh = Catalogue(movies, {}, earlier), Catalogue(movies, {})
        for wanted in asked:
            assert catalogue.match(wanted) == fresh.match(wanted)
            assert set(catalogue.candidates(wanted, 30)) == set(fresh.candidates(wanted, 30))
        assert before == (earlier and list(map(earlier.match, asked)))
