from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from movsom.members import limits
from movsom.members.models import Access, Member, digest_of

PASSWORD_HINT = "At least 8 characters, and not one that many people use."
MAX_NAME_LENGTH = 40
REMEMBERED_POSTS = 20


def is_sent_again(request: HttpRequest) -> bool:
    """Notes a post, and says whether the session has sent it before, as a reload does.

    It is for answers that show a secret, which cannot redirect without storing it. A form that is
    filled in anew differs by its CSRF token, which Django masks afresh for each page.
    """
    post = digest_of(f"{request.path}?{request.POST.urlencode()}")
    earlier = request.session.get("posts", [])
    if post in earlier:
        return True
    request.session["posts"] = [*earlier, post][-REMEMBERED_POSTS:]
    return False


class SignUpForm(auth_forms.UserCreationForm[Member]):
    username = auth_forms.UsernameField(
        label="Name", max_length=MAX_NAME_LENGTH, help_text="Letters, digits and . _ - + @"
    )
    email = forms.EmailField(
        label="Email (optional)", required=False, help_text="Used only to reset your password."
    )

    class Meta:
        model = Member
        fields = ("username", "email")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HINT
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""
        self.order_fields(["username", "password1", "password2", "email"])


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "The name or the password is wrong, or the account is suspended.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"

    def clean(self) -> dict[str, Any]:
        """The tight limit is on a name from one address, so that a stranger cannot lock it out."""
        assert self.request
        address = limits.client_address(self.request)
        name = self.cleaned_data.get("username", "").upper()
        limits.count("sign-in-address", address)
        limits.count("sign-in", f"{address} {name}")
        limits.count("sign-in-name", name)
        cleaned = super().clean()
        if self.get_user():
            limits.forgive("sign-in", f"{address} {name}")
        return cleaned


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HINT
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class AskingForPassword(forms.Form):
    """For what someone who finds a signed-in browser must not be able to do."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: Member, *args: Any, **kwargs: Any) -> None:
        self.user = user
        super().__init__(*args, **kwargs)

    def clean_password(self) -> str:
        limits.count("password", str(self.user.pk))
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")
        limits.forgive("password", str(self.user.pk))
        return ""


class ChangePasswordForm(NewPasswordForm, AskingForPassword):
    field_order = ["password", "new_password1", "new_password2"]

    def __init__(self, user: Member, *args: Any, **kwargs: Any) -> None:
        # Django's form keeps its first argument, and hands the rest on to AskingForPassword.
        super().__init__(user, user, *args, **kwargs)


class EmailForm(AskingForPassword):
    email = forms.EmailField(required=False, help_text="Leave it empty to keep none.")
    field_order = ["email", "password"]


class TokenForm(forms.Form):
    label = forms.CharField(label="What is it for?", max_length=60)


class InvitationForm(forms.Form):
    label = forms.CharField(label="Who is it for?", max_length=60)


class AccessForm(forms.Form):
    sign_up = forms.ChoiceField(
        label="Sign-up", choices=Access.SignUp.choices, widget=forms.RadioSelect
    )
    members_only = forms.BooleanField(
        label="Members only",
        required=False,
        help_text="Visitors see nothing until they sign in. Open sign-up still lets anyone join.",
    )
