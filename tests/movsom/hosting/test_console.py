import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from movsom.catalog.models import Movie
from movsom.members.models import Access, ApiToken, Invitation, Member
from movsom.opinions.models import Tag
from movsom.opinions.services import tag_movie
from movsom.opinions.store import read_store
from movsom.opinions.tags import tag_counts
from movsom.training import files, runs, tasks
from movsom.training.attempt import Attempt
from movsom.training.models import ModelVersion, Run, Schedule
from movsom.training.pipeline import train_now
from movsom.training.published import published
from tests.movsom.training.club import damage


@pytest.fixture
def admin(db):
    client = Client()
    client.force_login(Member.objects.create_user("host", is_staff=True))
    return client


def change(admin, member, action):
    return admin.post(f"/console/members/{member.pk}/", {"action": action}, follow=True)


def test_two_clicks_give_one_run(admin):
    admin.post("/console/runs/start/", {"fresh_layout": "on"})
    runs.claim_next()
    assert "already under way" in admin.post("/console/runs/start/", follow=True).text
    assert Run.objects.get().fresh_layout


def test_progress_is_shown_until_the_run_is_cancelled(admin):
    run = runs.request_training("Asked")
    progress = f"/console/runs/progress/?run={run.pk}"
    assert "Waiting for a worker" in admin.get(progress).text

    Attempt(runs.claim_next()).update(stage="taste", progress=0.4)
    assert re.search(r'Learning tastes.*Step 3 of 7.*value="40"', admin.get(progress).text, re.S)

    admin.post(f"/console/runs/{run.pk}/cancel/")
    assert admin.get(progress)["HX-Refresh"] == "true"
    assert "Cancelled" in admin.get("/console/").text


def test_an_admin_reads_why_a_version_was_refused_and_overrules(admin, club):
    old, new = train_now(), train_now()
    ModelVersion.objects.filter(pk=new.pk).update(state="refused", problem="It lost.")
    Run.objects.filter(version=new).update(state="refused", error="It lost.")
    page = admin.get("/console/").text
    assert all(
        text in page for text in (f"Version {old.pk} is in use", "It lost.", "Publish anyway")
    )

    page = admin.post(f"/console/versions/{new.pk}/use/", follow=True).text
    assert (published().number, "Overruled: It lost." in page) == (new.pk, True)


def test_a_rollback_to_damaged_files_is_refused(admin, club, settings):
    old, new = train_now(), train_now()
    damage(files.local_folder(old.name))
    name = damage(settings.MEDIA_ROOT / "models" / old.name)
    page = admin.post(f"/console/versions/{old.pk}/use/", follow=True).text
    assert f"cannot be used: {name} is damaged." in page
    assert published().number == new.pk


@pytest.mark.parametrize(("typed", "kept"), [("25", 25), ("0", 0), ("-1", 100), ("1e99", 100)])
def test_the_threshold_is_set(admin, typed, kept):
    admin.post("/console/", {"threshold": typed})
    assert Schedule.get().threshold == kept


def test_a_suspended_member_is_out_until_reinstated(admin, club, client):
    member, movie = club[0], Movie.objects.first()
    tag_movie(member, movie, "spam")
    client.force_login(member)
    token = {"Authorization": f"Token {ApiToken.issue(member=member)}"}

    def standing():
        api = Client().get(f"/api/v1/movies/{movie.pk}/rating/", headers=token)
        page = client.get("/accounts/")
        return page.status_code, api.status_code, len(tag_counts()), len(read_store().ratings)

    change(admin, member, "suspend")
    assert standing() == (302, 401, 0, 330)
    change(admin, member, "reinstate")
    assert standing() == (200, 200, 1, 360)


def test_admins_can_be_made_and_unmade_but_not_by_themselves(admin, member, signed_in):
    change(admin, member, "promote")
    assert "Only another admin" in change(signed_in, member, "suspend").text
    assert signed_in.get("/console/").status_code == 200
    change(admin, member, "demote")
    assert signed_in.get("/console/").status_code == 403


def test_an_admin_hands_out_a_password_link(admin, member, client):
    link = re.search(r"<pre>(.*)</pre>", change(admin, member, "reset").text)[1]
    assert "For member." in client.get(link, follow=True).text


def test_tags_are_removed_for_one_member_or_for_all(admin, club):
    movie = Movie.objects.first()
    for member in club[:3]:
        tag_movie(member, movie, "<i>rude</i>")
    tag_movie(club[0], movie, "fine")
    page = admin.get("/console/tags/?search=RUDE").text
    assert (page.count("<strong>&lt;i&gt;rude"), "<strong>fine" in page) == (3, False)

    admin.post("/console/tags/", {"name": "<i>rude</i>", "member": "fan0"})
    assert Tag.objects.count() == 3
    admin.post("/console/tags/", {"name": "<i>rude</i>"})
    assert Tag.objects.get().name == "fine"


def test_access_is_set_and_an_invitation_withdrawn(admin, client):
    admin.post("/console/access/", {"sign_up": "invitation", "members_only": "on"})
    assert (Access.get().sign_up, Access.get().members_only) == ("invitation", True)

    page = admin.post("/console/access/invitations/", {"label": "A friend"}).text
    link = re.search(r"<pre>(.*)</pre>", page)[1]
    assert client.get(link).status_code == 200
    admin.post(f"/console/access/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert client.get(link).status_code == 404


def test_a_reload_makes_no_second_invitation_or_password_link(admin):
    friend = Member.objects.create_user("friend")
    for path, form in [
        ("/console/access/invitations/", {"label": "A friend"}),
        (f"/console/members/{friend.pk}/", {"action": "reset"}),
    ]:
        assert "<pre>" in admin.post(path, form).text
        again = admin.post(path, form, follow=True).text
        assert ("made already" in again, "<pre>" in again) == (True, False)
    assert Invitation.objects.count() == 1


def test_health_names_the_part_that_is_not_well(client, club):
    def unwell():
        response = client.get("/health/")
        parts = [part for part, state in response.json().items() if state != "ok"]
        return response.status_code, parts

    assert unwell() == (503, ["worker", "model"])
    assert client.get("/health/database/").json() == {"database": "ok"}
    train_now()
    tasks.pulse()
    assert unwell() == (200, [])
    Schedule.change(worker_seen_at=timezone.now() - timedelta(minutes=3))
    assert unwell() == (503, ["worker"])
