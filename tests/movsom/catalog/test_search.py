import random

import pytest

from movsom.catalog.search import Search, Searchable, SearchIndex

MOVIES = [
    ("The Thing", 1982, [], ["John Carpenter"], 45),
    ("The Thing", 2011, [], [], 3),
    ("10 Things I Hate About You", 1999, [], [], 54),
    ("The Matrix", 1999, [], [], 278),
    ("The Matrix Reloaded", 2003, [], [], 96),
    ("Amélie", 2001, ["Le Fabuleux destin d'Amélie Poulain"], [], 120),
    ("Seven", 1995, ["Se7en"], [], 203),
    ("Spider-Man", 2002, [], [], 122),
    ("Ghostbusters", 1984, [], [], 120),
    ("Rocky", 1976, [], [], 64),
    ("Rocky II", 1979, [], [], 20),
    ("Terminator 2: Judgment Day", 1991, [], [], 224),
    ("The Shawshank Redemption", 1994, [], [], 317),
    ("The Lord of the Rings", 1978, [], [], 14),
    ("Spirited Away", 2001, ["千と千尋の神隠し"], [], 87),
    ("Pulp Fiction", 1994, [], [], 307),
    ("Plup", 2000, [], [], 0),
    ("M", 1931, [], [], 20),
]
SEARCHABLE = [Searchable(number, *movie[:-1]) for number, movie in enumerate(MOVIES)]
FAME = (range(len(MOVIES)), [movie[-1] for movie in MOVIES])
SEARCH = Search(SearchIndex().changed([], SEARCHABLE), *FAME)


def found(query):
    return [f"{MOVIES[hit.id][0]} {MOVIES[hit.id][1]}" for hit in SEARCH.find(query, 10)]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("the thing", "The Thing 1982"),
        ("thing 2011", "The Thing 2011"),
        ("The Thing (2011)", "The Thing 2011"),
        ("Matrix, The", "The Matrix 1999"),
        ("matr", "The Matrix 1999"),
        ("matirx", "The Matrix 1999"),
        ("AMELIE", "Amélie 2001"),
        ("fabuleux destin", "Amélie 2001"),
        ("se7en", "Seven 1995"),
        ("spiderman", "Spider-Man 2002"),
        ("ghost busters", "Ghostbusters 1984"),
        ("rocky 2", "Rocky II 1979"),
        ("terminator ii", "Terminator 2: Judgment Day 1991"),
        ("shawshenk redemtion", "The Shawshank Redemption 1994"),
        ("shaws", "The Shawshank Redemption 1994"),
        ("shwash", "The Shawshank Redemption 1994"),
        ("lord of rings", "The Lord of the Rings 1978"),
        ("千と千尋の神隠し", "Spirited Away 2001"),
        ("plup fiction", "Pulp Fiction 1994"),
        ("carpenter", "The Thing 1982"),
        ("m 1931", "M 1931"),
    ],
)
def test_finds_what_was_meant(query, first):
    assert found(query)[0] == first


def test_says_which_other_title_matched():
    assert [hit.matched for hit in SEARCH.find("se7en", 5)] == ["Se7en"]


@pytest.mark.parametrize("query", ["", "  ", "?!", "zzzzzz", "\0"])
def test_nonsense_finds_nothing(query):
    assert found(query) == []


def test_one_slip_anywhere_in_a_long_title_is_forgiven():
    chance, title = random.Random(0), "shawshank redemption"
    for place in (place for place in range(len(title)) if title[place] != " "):
        slip = chance.choice(["", "x", title[place] * 2])
        assert found(title[:place] + slip + title[place + 1 :]) == ["The Shawshank Redemption 1994"]


def test_an_empty_catalogue_finds_nothing():
    assert Search(SearchIndex()).find("alien", 5) == []


def test_an_index_that_followed_changes_answers_like_a_new_one():
    chance, words = random.Random(0), ["alien", "night", "rocky", "ii", "man", "spider"]

    def some_movie(number):
        title, other = (" ".join(chance.sample(words, chance.randint(1, 3))) for _ in range(2))
        return Searchable(number, title, chance.choice([None, 1999]), [other] * (number % 2), [])

    movies = {number: some_movie(number) for number in range(100)}
    index = SearchIndex().changed([], movies.values())
    for _ in range(40):
        before = Search(index, *FAME).find("man", 200)
        earlier, (gone, edited) = index, chance.sample(range(120), 2)
        movies.pop(gone, None)
        movies[edited] = some_movie(edited)
        index = index.changed([gone, edited], [movies[edited]])
        fresh = SearchIndex().changed([], movies.values())
        for query in [*words, "spiderman", "rocky 2", "alien 1999", "nigth"]:
            assert Search(index, *FAME).find(query, 200) == Search(fresh, *FAME).find(query, 200)
        assert Search(earlier, *FAME).find("man", 200) == before
