"""Django's database sessions, read by a prepared query and renewed by use."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from elicitation.models.prepared import PreparedQuery

_SESSIONS = PreparedQuery(Session.objects.all())
RENEWED_AFTER = timedelta(hours=12)  # Not on every request, which would slow each saved answer.


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key: Any = self.session_key
        for row in _SESSIONS.among("session_key", [key] if key.isalnum() else []):
            if (left := row.expire_date - timezone.now()) > timedelta(0):
                if left < timedelta(seconds=self.get_session_cookie_age()) - RENEWED_AFTER:
                    self.modified = True
                return row
        self._session_key = None
        return None
