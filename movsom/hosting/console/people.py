"""Members, who may join, and the tags that they gave."""

import logging

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movsom.catalog.models import catalogue_changed
from movsom.members.decorators import admin_required
from movsom.members.forms import AccessForm, InvitationForm, is_sent_again
from movsom.members.links import invitation_path, reset_path, site_url
from movsom.members.models import Access, Invitation, Member
from movsom.opinions.models import Tag
from movsom.training.runs import request_training

ROWS_A_PAGE = 50
CHANGES = {
    "suspend": ({"is_active": False}, "{} is suspended."),
    "reinstate": ({"is_active": True}, "{} can sign in again."),
    "promote": ({"is_staff": True}, "{} is now an admin."),
    "demote": ({"is_staff": False}, "{} is no longer an admin."),
}

logger = logging.getLogger(__name__)


@admin_required
@require_safe
def members(request: HttpRequest) -> HttpResponse:
    return _member_list(request)


@admin_required
@require_POST
def change_member(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=member_id)
    action = request.POST.get("action", "")
    if action not in (*CHANGES, "reset"):
        raise Http404
    # This also leaves the site an admin.
    if member == request.user:
        messages.error(request, "Only another admin can do that to your account.")
        return redirect("console-members")
    if action == "reset" and is_sent_again(request):
        messages.info(request, "That link was made already, and is shown only once.")
        return redirect("console-members")
    logger.info("Admin %d: %s member %d.", request.user.pk, action, member.pk)
    if action == "reset":
        return _member_list(request, link=site_url(request) + reset_path(member), link_for=member)
    values, message = CHANGES[action]
    Member.objects.filter(pk=member.pk).update(**values)
    if "is_active" in values and member.tags.exists():
        catalogue_changed()
    messages.success(request, message.format(member.username))
    return redirect("console-members")


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def access(request: HttpRequest) -> HttpResponse:
    form = AccessForm(request.POST or None, initial=_present_access())
    if not form.is_valid():
        return _access_page(request, form=form)
    Access.change(**form.cleaned_data)
    logger.info("Admin %d set access to %s.", request.user.pk, form.cleaned_data)
    messages.success(request, "Saved.")
    return redirect("console-access")


@admin_required
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return _access_page(request, invitation_form=form)
    if is_sent_again(request):
        messages.info(request, "That link was made already. If you lost it, withdraw it.")
        return redirect("console-access")
    path = invitation_path(form.cleaned_data["label"])
    return _access_page(request, link=site_url(request) + path)


@admin_required
@require_POST
def withdraw_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    get_object_or_404(Invitation, pk=invitation_id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("console-access")


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def tags(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _remove_tags(request)
        return redirect(request.get_full_path())
    search = request.GET.get("search", "").strip()
    uses = Tag.objects.filter(Q(name__contains=search.lower()) | Q(member__username__iexact=search))
    rows = uses.values("name", "member", "member__username").annotate(
        movies=Count("pk"), example=Max("movie__title"), latest=Max("tagged_at")
    )
    page = Paginator(rows.order_by("-latest", "name"), ROWS_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "console/tags.html", {"page": page, "search": search})


def _remove_tags(request: HttpRequest) -> None:
    chosen = Tag.objects.filter(name=request.POST.get("name", ""))
    if member := request.POST.get("member"):
        chosen = chosen.filter(member__username=member)
    removed, _ = chosen.delete()
    catalogue_changed()
    if removed:
        # Suggestions and the regions' names come from the version in use.
        request_training("A tag was removed")
    logger.info("Admin %d removed %d tags.", request.user.pk, removed)
    messages.success(request, f"Removed {removed} use{pluralize(removed)} of the tag.")


def _member_list(request: HttpRequest, **context: object) -> HttpResponse:
    search = request.GET.get("search", "").strip()
    found = Member.objects.filter(Q(username__icontains=search) | Q(email__icontains=search))
    page = Paginator(found.order_by("-pk"), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "console/members.html", {"page": page, "search": search, **context})


def _present_access() -> dict[str, object]:
    present = Access.get()
    return {"sign_up": present.sign_up, "members_only": present.members_only}


def _access_page(request: HttpRequest, **context: object) -> HttpResponse:
    defaults = {
        "form": AccessForm(initial=_present_access()),
        "invitation_form": InvitationForm(),
        "invitations": Invitation.objects.open().filter(makes_admin=False).order_by("-pk"),
        "is_closed": Access.get().sign_up == Access.SignUp.CLOSED,
    }
    return render(request, "console/access.html", defaults | context)
