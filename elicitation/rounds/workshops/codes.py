"""The code on a personal card, by which someone votes on the shared device."""

import re

from elicitation.models import Panellist, SignInLink, Study
from elicitation.people.panel.links import digest

LENGTH = 10


def card_code(link: str) -> str:
    """For a sign-in link's path or address. It lasts as long as that link, and signs nobody in."""
    code = digest(link.rstrip("/").rpartition("/")[2])[:LENGTH].upper()
    return f"{code[: LENGTH // 2]}-{code[LENGTH // 2 :]}"


def holder_of(study: Study, typed: str) -> Panellist | None:
    """A scanner types the card's whole link."""
    typed = card_code(typed.strip()) if "/" in typed else typed
    code = re.sub(r"[\s-]", "", typed).lower().replace("o", "0")
    if not re.fullmatch(f"[0-9a-f]{{{LENGTH}}}", code):
        return None
    links = SignInLink.objects.filter(panellist__study=study, revoked=False)
    link = links.filter(token_hash__startswith=code).select_related("panellist").first()
    return link.panellist if link else None
