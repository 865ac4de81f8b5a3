"""Links that let their holder in: invitations, the first admin's link and password resets."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from movsom.members.models import Invitation, Member

ADDRESS_FILE = "address"
USUAL_ADDRESS = "http://127.0.0.1:8000"


def site_url(request: HttpRequest) -> str:
    return str(settings.MOVSOM_SITE_URL or f"{request.scheme}://{request.get_host()}")


def note_address(url: str) -> None:
    """The web server leaves word of where it is, for the commands that print links."""
    (settings.MOVSOM_HOME / ADDRESS_FILE).write_text(url)


def last_address() -> str:
    noted = settings.MOVSOM_HOME / ADDRESS_FILE
    return str(settings.MOVSOM_SITE_URL or (noted.read_text() if noted.exists() else USUAL_ADDRESS))


def invitation_path(label: str) -> str:
    return reverse("invitation", args=[Invitation.issue(label=label)])


def has_admin() -> bool:
    return Member.objects.filter(is_staff=True, is_active=True).exists()


def first_admin_path() -> str | None:
    """None once the site has an admin."""
    if has_admin():
        return None
    return reverse("invitation", args=[Invitation.issue(makes_admin=True)])


def reset_path(member: Member) -> str:
    """Works until the password changes or the member signs in, and for a day at most."""
    who = urlsafe_base64_encode(str(member.pk).encode())
    return reverse("reset-confirm", args=[who, default_token_generator.make_token(member)])
