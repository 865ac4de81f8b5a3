"""A member's own account: its email address and API tokens."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from movsom.members.decorators import MemberRequest
from movsom.members.forms import EmailForm, TokenForm, is_sent_again
from movsom.members.limits import check_rate
from movsom.members.models import ApiToken


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: MemberRequest) -> HttpResponse:
    """Posting makes a token, which this one answer shows."""
    form = TokenForm(request.POST or None)
    secret = None
    if form.is_valid():
        check_rate(request, "token")
        if is_sent_again(request):
            messages.info(request, "That token was made already. If you lost it, revoke it.")
            return redirect("account")
        secret = ApiToken.issue(member=request.user, label=form.cleaned_data["label"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.api_tokens.order_by("-pk")}
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: MemberRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def change_email(request: MemberRequest) -> HttpResponse:
    member = request.user
    data = request.POST or None
    form = EmailForm(member, data, initial={"email": member.email})
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    member.email = form.cleaned_data["email"]
    member.save(update_fields=["email"])
    messages.success(request, "Saved.")
    return redirect("account")
