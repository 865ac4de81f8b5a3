"""Deleting an account."""

import logging

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from movsom.catalog.models import Movie, catalogue_changed
from movsom.members.decorators import MemberRequest
from movsom.members.forms import AskingForPassword
from movsom.members.models import Member
from movsom.training.runs import request_training

logger = logging.getLogger(__name__)


@transaction.atomic
def delete_member(member: Member) -> None:
    """Removes all that the member entered, and retrains so that no model remembers it."""
    logger.info("Deleting member %d.", member.pk)
    own_movies = list(member.added_movies.filter(is_listed=False).values_list("pk", flat=True))
    member.delete()
    unused = {"added_by": None, "ratings": None, "tags": None, "marks": None}
    Movie.objects.filter(pk__in=own_movies, dataset_movies=None, **unused).delete()
    if own_movies:
        catalogue_changed()
    request_training("An account was deleted", purge_earlier=True)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: MemberRequest) -> HttpResponse:
    member = request.user
    if _is_needed_as_admin(member):
        return render(request, "accounts/delete.html", {"is_needed_as_admin": True})
    form = AskingForPassword(member, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    delete_member(member)
    logout(request)
    messages.success(request, "Your account and all that you entered are deleted.")
    return redirect("/")


def _is_needed_as_admin(member: Member) -> bool:
    others = Member.objects.filter(is_active=True).exclude(pk=member.pk)
    return member.is_staff and others.exists() and not others.filter(is_staff=True).exists()
