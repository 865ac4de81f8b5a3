from movsom.members.commands import MemberCommand
from movsom.members.links import last_address, reset_path
from movsom.members.models import Member


class Command(MemberCommand):
    help = "Prints a link at which an account's password can be set anew."

    def line_for(self, member: Member) -> str:
        return last_address() + reset_path(member)
