import pytest

from movsom.catalog.models import Movie, catalogue_changed
from movsom.explore.together.night import _interleaved
from movsom.opinions.models import Rating
from movsom.opinions.services import mark_movie, rate_movie


def picks(client, **query):
    answer = client.get("/api/v1/tonight/", query)
    assert answer.status_code == 200, answer.text
    return answer.json()["results"]


def ids(movies):
    return [movie["id"] for movie in movies]


def add_movie(title, **facts):
    movie = Movie.objects.create(title=title, **facts)
    catalogue_changed()
    return movie


@pytest.fixture
def night(fan, mate, home):
    return lambda **query: picks(fan, circle=home.pk, **query)


def test_each_pick_has_everyones_own_prediction_and_nobody_dislikes_it(night, fan, mate, client_of):
    five = night()
    assert len(five) == 5
    for pick in five:
        url = f"/api/v1/movies/{pick['id']}/prediction/"
        own = [client.get(url).json()["stars"] for client in (fan, client_of(mate))]
        assert [vote["name"] for vote in pick["people"]] == ["member", "romantic"]
        assert [vote["stars"] for vote in pick["people"]] == pytest.approx(own, abs=1e-4)
        assert pick["stars"] == pytest.approx(min(own), abs=1e-4)
        assert pick["stars"] >= 3


def test_marked_and_rated_count_as_seen_once_a_person(night, member, mate):
    best = Movie.objects.get(pk=night()[0]["id"])

    def votes(most_seen):
        found = {pick["id"]: pick["people"] for pick in night(most_seen=most_seen, limit=50)}
        return [(vote["has_seen"], vote["is_rated"]) for vote in found.get(best.pk, [])]

    mark_movie(mate, best, "seen")
    assert (votes(0), votes(1)) == ([], [(False, False), (True, False)])
    rate_movie(mate, best, 5)
    assert (votes(0), votes(1)) == ([], [(False, False), (True, True)])
    mark_movie(member, best, "seen")
    assert (votes(1), votes(2)) == ([], [(True, False), (True, True)])


def test_not_interested_counts_only_for_those_who_come(night, fan, mate):
    for_two, for_one = night()[0]["id"], picks(fan)[0]["id"]
    for movie in Movie.objects.filter(pk__in=[for_two, for_one]):
        mark_movie(mate, movie, "unwanted")
    assert for_two not in ids(night(most_seen=2, limit=50))
    assert for_two not in ids(night(most_seen=2, limit=50, closest=True))
    assert picks(fan)[0]["id"] == for_one


def test_a_movie_that_someone_rated_low_is_never_picked(night, member, mate, movie):
    favourite = movie("The Shawshank Redemption")
    mark_movie(member, favourite, "watchlist")
    rate_movie(mate, favourite, 3)
    assert ids(night(most_seen=1, watchlist=True)) == [favourite.pk]
    rate_movie(mate, favourite, 2.5)
    assert night(most_seen=1, watchlist=True) == []


def test_the_filters_of_for_you_apply(night):
    found = night(genre="Comedy", without_genre="Drama", year_to=1989)
    assert len(found) == 5
    for pick in found:
        assert {"Comedy", "Drama"} & {*pick["genres"]} == {"Comedy"}
        assert pick["year"] <= 1989


def test_the_planner_need_not_come(fan, mate):
    assert [vote["name"] for vote in picks(fan, person=mate.pk)[0]["people"]] == ["romantic"]


def test_when_nothing_suits_all_the_closest_are_offered(night, fan, mate, member, home, movie):
    mate.ratings.all().delete()
    mark_movie(member, movie("Batman Forever"), "watchlist")
    others = Movie.objects.exclude(title="Batman Forever").order_by("pk")[:150]
    Rating.objects.bulk_create(
        Rating(member=mate, movie=other, stars=2 if "Action" in other.genres else 3)
        for other in others
    )
    page = fan.get("/tonight/", {"circle": home.pk, "watchlist": "true"}).text
    assert night(watchlist=True) == []
    assert "Show those that come closest" in page
    [closest] = night(watchlist=True, closest=True)
    assert (closest["title"], closest["stars"] < 3) == ("Batman Forever", True)


def test_a_newcomer_is_picked_under_the_same_rules(night, fan, mate):
    new = add_movie("Fresh", year=2024, genres=["Documentary", "Drama", "War"])
    [pick] = night(year_from=2024)
    assert (pick["id"], pick["reason"]) == (new.pk, "Just added")
    assert ids(picks(fan, year_from=2024)) == [new.pk]
    rate_movie(mate, new, 4.5)
    assert night(year_from=2024) == []
    assert night(year_from=2024, most_seen=1)[0]["people"][1]["stars"] == 4.5
    mark_movie(mate, new, "unwanted")
    assert night(year_from=2024, most_seen=1) == []


def test_newcomers_get_every_fifth_place_that_they_deserve():
    trained = {movie: [4.0, 5.0] for movie in range(1, 11)}
    merged = _interleaved(trained, {21: [4.5, 4.5], 22: [3.5, 5.0]})
    assert list(merged) == [1, 2, 3, 4, 21, 5, 6, 7, 8, 9, 10, 22]


def test_alone_it_is_the_best_five_and_then_the_next(fan):
    best = ids(fan.get("/api/v1/recommendations/?limit=10").json()["results"])
    assert (ids(picks(fan)), ids(picks(fan, skip=5))) == (best[:5], best[5:])
    assert 'href="?skip=5#picks"' in fan.get("/tonight/").text


def test_alone_the_watchlist_is_ranked_whole_and_has_links(fan, member, movie):
    own = add_movie("Q&A #2", year=2024, is_listed=False)
    own.added_by.add(member)
    for wanted in (movie("Batman Forever"), own, movie("Fargo"), movie("Alien")):
        mark_movie(member, wanted, "watchlist")
    found = picks(fan, watchlist=True)
    assert [pick["title"] for pick in found] == ["Fargo", "Q&A #2", "Batman Forever"]
    assert (found[1]["trailer_url"], found[1]["streaming_url"]) == (
        "https://www.youtube.com/results?search_query=Q%26A+%232+%282024%29+trailer",
        "https://duckduckgo.com/?q=where+to+stream+Q%26A+%232+%282024%29",
    )


def test_people_without_ratings_get_everyones_favourites(site, signed_in, mate, home, member):
    Rating.objects.all().delete()
    alone, together = (
        signed_in.get("/tonight/", query).text for query in ({}, {"circle": home.pk})
    )
    assert "We do not know your taste yet" in alone
    assert "No ratings yet from member, romantic" in together
    assert (alone.count("Where to stream"), together.count("Where to stream")) == (5, 5)


def test_bad_requests_name_their_cause(fan, outsider):
    for query, name, words in [
        ({"person": outsider.pk}, "person", "Not all of them share a circle"),
        ({"person": 10**30}, "person", "Not all of them share a circle"),
        ({"person": "me"}, "person", "person could not be read"),
        ({"person": list(range(101))}, "person", "at most 100 people"),
        ({"circle": 10**30}, "circle", "not in that circle"),
        ({"most_seen": -1}, "most_seen", "greater than or equal to 0"),
        ({"year_to": "soon"}, "year_to", "could not be read: year to"),
    ]:
        answer = fan.get("/api/v1/tonight/", query)
        assert (answer.status_code, list(answer.json())) == (400, [name])
        assert words in fan.get("/tonight/", query).text


def test_a_circle_of_others_is_refused_in_a_plain_sentence(fan):
    assert "<p>You are not in that circle.</p>" in fan.get("/tonight/?circle=999").text


def test_before_the_first_training_it_says_so(signed_in):
    assert "There is no map yet" in signed_in.get("/tonight/").text
    assert signed_in.get("/api/v1/tonight/").status_code == 503
