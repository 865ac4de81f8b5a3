from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from movsom.catalog.models import Movie
from movsom.hosting.deleting import delete_member
from movsom.hosting.processes.broker import prepare_broker
from movsom.hosting.tasks import tidy
from movsom.members import limits
from movsom.members.models import ApiToken, Invitation, Member, Tally
from movsom.opinions.models import Mark, Rating, Tag
from movsom.opinions.services import mark_movie, rate_movie, tag_movie
from movsom.training import files, tasks
from movsom.training.models import Schedule
from movsom.training.pipeline import train_now
from movsom.training.published import published
from tests.running import PASSWORD


@pytest.fixture
def member(db):
    return Member.objects.create_user("member", password=PASSWORD)


def test_all_that_the_member_entered_goes_and_so_do_the_models_that_held_it(
    club, member, signed_in
):
    movie = Movie.objects.first()
    rate_movie(member, movie, 5)
    tag_movie(member, movie, "mine")
    mark_movie(member, movie, "seen")
    ApiToken.issue(member=member)
    train_now()
    assert member.pk in published().model.member_ids

    assert signed_in.post("/accounts/delete/", {"password": PASSWORD}).url == "/"
    left = [model.objects.count() for model in (Member, Rating, Tag, Mark, ApiToken)]
    assert left == [12, 360, 0, 0, 0]

    tasks.train()
    Schedule.change(switched_at=timezone.now() - timedelta(hours=1))
    tasks.pulse()
    assert member.pk not in published().model.member_ids
    assert files.stored_names() == files.local_names() == [published().name]


def test_the_last_rater_to_leave_is_forgotten_too(member, own_folders):
    rate_movie(member, Movie.objects.create(title="Alien"), 4)
    train_now()
    delete_member(member)
    tasks.train()
    Schedule.change(switched_at=timezone.now() - timedelta(hours=1))
    tasks.pulse()
    assert files.stored_names() == [published().name]
    assert published().model.member_ids.tolist() == []


def test_only_movies_that_nobody_else_has_go_with_the_account(member):
    other = Member.objects.create_user("other")
    for title, is_listed, adders in [
        ("Own", False, [member]),
        ("Shared", False, [member, other]),
        ("Listed", True, [member]),
    ]:
        movie = Movie.objects.create(title=title, is_listed=is_listed)
        movie.added_by.set(adders)
        rate_movie(member, movie, 3)
    delete_member(member)
    assert sorted(Movie.objects.values_list("title", flat=True)) == ["Listed", "Shared"]


def test_a_wrong_password_deletes_nothing(signed_in):
    assert "not your password" in signed_in.post("/accounts/delete/", {"password": "guess"}).text
    assert Member.objects.count() == 1


def test_the_only_admin_cannot_leave_members_behind(member, signed_in):
    Member.objects.update(is_staff=True)
    Member.objects.create_user("other")
    page = signed_in.get("/accounts/delete/").text
    assert ("only admin" in page, 'type="password"' in page) == (True, False)
    assert "only admin" in signed_in.post("/accounts/delete/", {"password": PASSWORD}).text
    assert Member.objects.count() == 2


def test_tidying_deletes_only_what_has_expired(signed_in):
    long_ago = timezone.now() - timedelta(days=8)
    Session.objects.create(session_key="old", expire_date=long_ago)
    Tally.objects.create(key="old", count=1, closes_at=long_ago)
    limits.count("tag", "someone")
    Invitation.issue(created_at=long_ago)
    Invitation.issue()
    prepare_broker()
    tidy()
    assert [model.objects.count() for model in (Session, Tally, Invitation)] == [1, 1, 1]
