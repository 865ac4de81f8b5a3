import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from movsom.members.links import first_admin_path, invitation_path
from movsom.members.models import Access, ApiToken, Invitation, Member
from tests.running import PASSWORD

pytestmark = pytest.mark.django_db
NEW_PASSWORD = {"new_password1": "another good one", "new_password2": "another good one"}


def sign_up(client, name="newcomer", path="/accounts/sign-up/", password=PASSWORD):
    return client.post(path, {"username": name, "password1": password, "password2": password})


def sign_in(name="member", password=PASSWORD, query=""):
    return Client().post(f"/accounts/sign-in/{query}", {"username": name, "password": password})


def use_token(token):
    return Client().get("/api/v1/movies/0/rating/", headers={"Authorization": f"Token {token}"})


@pytest.fixture
def member():
    return Member.objects.create_user("member", "member@example.com", PASSWORD)


def test_signing_up_signs_in_and_keeps_an_argon2_hash(client):
    assert sign_up(client).url == "/start/"
    assert client.get("/accounts/").status_code == 200
    newcomer = Member.objects.get()
    assert newcomer.password.startswith("argon2$argon2id$")
    assert not newcomer.is_staff


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [
        ("MEMBER", PASSWORD, "already exists"),
        ("<b>", PASSWORD, "Enter a valid username"),
        ("x" * 41, PASSWORD, "at most 40 characters"),
        ("newcomer", "short", "too short"),
        ("newcomer", "password123", "too common"),
    ],
)
def test_a_bad_sign_up_is_explained(client, member, name, password, message):
    assert message in sign_up(client, name, password=password).text
    assert Member.objects.count() == 1


@pytest.mark.parametrize(
    ("wanted", "after_sign_in", "after_sign_up"),
    [
        ("", "/", "/start/"),
        ("/for-you/", "/for-you/", "/for-you/"),
        ("https://example.com/", "/", "/start/"),
        ("//example.com/", "/", "/start/"),
    ],
)
def test_next_leads_only_to_this_site(client, member, wanted, after_sign_in, after_sign_up):
    assert sign_in(query=f"?next={wanted}").url == after_sign_in
    assert sign_up(client, path=f"/accounts/sign-up/?next={wanted}").url == after_sign_up


def test_signing_in_minds_the_password_but_not_the_case_of_the_name(member):
    assert sign_in("Member").status_code == 302
    assert "password is wrong" in sign_in(password=PASSWORD.upper()).text


def test_signing_out_takes_a_post(signed_in):
    assert signed_in.get("/accounts/sign-out/").status_code == 405
    assert signed_in.post("/accounts/sign-out/").url == "/"
    assert signed_in.get("/accounts/").url == "/accounts/sign-in/?next=/accounts/"


def test_the_first_admin_link_works_once_even_when_sign_up_is_closed(client):
    Access.change(sign_up="closed")
    earlier, link = first_admin_path(), first_admin_path()
    assert sign_up(client, "host", link).url == "/console/"
    assert first_admin_path() is None

    Member.objects.update(is_staff=False)
    assert [sign_up(Client(), "late", path).status_code for path in (earlier, link)] == [404, 404]


def test_a_member_can_take_the_first_admin_link(signed_in):
    link = first_admin_path()
    assert "Make member the admin" in signed_in.get(link).text
    assert signed_in.get("/console/").status_code == 403
    signed_in.post(link)
    assert signed_in.get("/console/").status_code == 200


def test_an_invitation_lets_one_person_in(client):
    Access.change(sign_up="invitation")
    link = invitation_path("A friend")
    assert sign_up(client).status_code == 403
    assert "too short" in sign_up(client, path=link, password="short").text
    assert sign_up(client, path=link).url == "/start/"
    assert sign_up(Client(), "second", link).status_code == 404
    assert list(Member.objects.values_list("username", "is_staff")) == [("newcomer", False)]


def test_an_invitation_is_no_use_when_old_or_while_sign_up_is_closed(client):
    link = invitation_path("A friend")
    Access.change(sign_up="closed")
    assert sign_up(client, path=link).status_code == 403
    Access.change(sign_up="invitation")
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=8))
    assert sign_up(client, path=link).status_code == 404


def test_changing_the_password_needs_the_old_one_and_signs_out_elsewhere(member, signed_in, client):
    client.force_login(member)
    wrong = signed_in.post("/accounts/password/", {"password": "a guess", **NEW_PASSWORD})
    assert "That is not your password." in wrong.text
    signed_in.post("/accounts/password/", {"password": PASSWORD, **NEW_PASSWORD})
    assert (signed_in.get("/accounts/").status_code, client.get("/accounts/").status_code) == (
        200,
        302,
    )
    assert sign_in(password="another good one").status_code == 302


@pytest.mark.parametrize(("password", "kept"), [(PASSWORD, "new"), ("a guess", "member")])
def test_changing_the_email_needs_the_password(signed_in, password, kept):
    signed_in.post("/accounts/email/", {"email": "new@example.com", "password": password})
    assert Member.objects.get().email == f"{kept}@example.com"


def test_a_mailed_link_sets_a_new_password_once_and_revokes_tokens(
    member, client, settings, mailoutbox
):
    settings.MOVSOM_HAS_MAIL, settings.MOVSOM_SITE_URL = True, "https://movies.example.com"
    token = ApiToken.issue(member=member)
    answers = [
        client.post("/accounts/reset/", {"email": email}).url
        for email in ("Member@example.com", "stranger@example.com")
    ]
    assert answers == ["/accounts/sign-in/"] * 2
    [mail] = mailoutbox
    link = re.search(r"https://movies.example.com(/\S+)", mail.body)[1]

    client.post(client.get(link).url, NEW_PASSWORD)
    assert sign_in(password="another good one").status_code == 302
    assert use_token(token).status_code == 401
    assert "no longer works" in Client().get(link).text


def test_without_mail_the_page_says_whom_to_ask(client, member, mailoutbox):
    assert "Ask an admin" in client.post("/accounts/reset/", {"email": member.email}).text
    assert mailoutbox == []


def test_a_token_is_shown_once_kept_hashed_and_revocable(signed_in):
    token = re.search(r"Token (\w{40})", signed_in.post("/accounts/", {"label": "Script"}).text)[1]
    assert token not in signed_in.get("/accounts/").text + str(ApiToken.objects.values())
    assert use_token(token).status_code == 404
    assert ApiToken.objects.get().last_used_on == timezone.localdate()

    signed_in.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert use_token(token).json() == {"detail": "This token is unknown or was revoked."}


def test_only_a_form_filled_in_anew_makes_a_second_token(signed_in):
    def filled_in():
        mask = re.search(r'csrfmiddlewaretoken" value="(\w+)', signed_in.get("/accounts/").text)[1]
        return {"label": "Script", "csrfmiddlewaretoken": mask}

    form = filled_in()
    token = re.search(r"Token (\w{40})", signed_in.post("/accounts/", form).text)[1]
    assert "made already" in signed_in.post("/accounts/", form, follow=True).text
    assert ApiToken.objects.count() == 1
    assert token not in str(dict(signed_in.session))

    signed_in.post("/accounts/", filled_in())
    assert ApiToken.objects.count() == 2


def test_the_commands_print_a_token_and_a_reset_link(member, client, capsys):
    call_command("api_token", "Member")
    call_command("reset_link", "member")
    token, link = capsys.readouterr().out.split()
    assert use_token(token).status_code == 404
    assert "Choose a new password" in client.get(link.split("8000")[1], follow=True).text
    with pytest.raises(CommandError, match="no account named nobody"):
        call_command("api_token", "nobody")


def test_a_members_only_site_takes_sessions_and_tokens(member, signed_in, client):
    Access.change(members_only=True)
    search = "/api/v1/movies/?q=alien"
    token = {"Authorization": f"Token {ApiToken.issue(member=member)}"}
    assert client.get(search).status_code == 401
    assert client.get(search, headers={"Authorization": "Token wrong"}).status_code == 401
    assert client.get(search, headers=token).status_code == 200
    assert signed_in.get(search).status_code == 200


def test_htmx_is_sent_to_sign_in_with_the_whole_page(client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/console/"}
    response = client.get("/console/runs/progress/", headers=headers)
    assert response["HX-Redirect"] == "/accounts/sign-in/?next=/console/"
