"""How forms are drawn, merge two people's edits, and report what an action refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from elicitation.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class MergesEdits(forms.BaseForm):
    """A mixin for a form that two people may have open at once.

    Give it what is stored as `initial`, in a view with `team_view(..., locks=True)`. The page
    sends back what each field held when it was opened. A field left alone takes what is stored,
    and one that both people changed is refused once, with the other person's value.
    """

    def __getitem__(self, name: str) -> forms.BoundField:
        bound = super().__getitem__(name)
        bound.field.show_hidden_initial = not isinstance(bound.field, forms.FileField)
        return bound

    def full_clean(self) -> None:
        clashes = []
        if self.is_bound:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            edits = [field for field in self if field.html_initial_name in self.data]
            clashes = [field for field in edits if not self._merge(field)]
        super().full_clean()
        for field in clashes:
            problem = _(
                "Someone else changed this to “%(value)s” while you were editing. "
                "Save again to replace it with yours."
            )
            self.add_error(field.name, problem % {"value": _in_words(field)})

    def _merge(self, bound: forms.BoundField) -> bool:
        """Bring one field's data up to date. False if both people changed it, differently."""
        field, opened_name = bound.field, bound.html_initial_name
        stored = field.prepare_value(bound.initial)
        opened = field.hidden_widget().value_from_datadict(self.data, self.files, opened_name)
        before, mine, theirs = (_comparable(field, each) for each in (opened, bound.data, stored))
        self._put(opened_name, stored)
        if mine == before != theirs:
            self._put(bound.html_name, stored)
        return before in (mine, theirs) or mine == theirs

    def _put(self, name: str, value: Any) -> None:
        values = value if isinstance(value, list | tuple) else ["" if value is None else value]
        self.data.setlist(name, [str(each) for each in values])  # type: ignore[attr-defined]


def _comparable(field: forms.Field, value: Any) -> Any:
    """Browsers send every line break as CRLF, and a number as text."""
    try:
        value = field.to_python(value)
    except forms.ValidationError:
        return value
    return value.splitlines() if isinstance(value, str) else value


def _in_words(bound: forms.BoundField) -> Any:
    if isinstance(bound.field, forms.BooleanField):
        return _("ticked") if bound.initial else _("not ticked")
    stored = "" if bound.initial is None else bound.initial
    return dict(getattr(bound.field, "choices", ())).get(str(stored), stored)


def posted(request: HttpRequest) -> QueryDict | None:
    """Data to bind a form to. An empty POST still binds, so that it is told what is missing."""
    return request.POST if request.method == "POST" else None


@contextmanager
def problems_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Put an action's refusal in the form's error summary, so that nothing typed is lost."""
    try:
        yield
    except InputError as error:
        for problem in error.problems:
            form.add_error(None, problem)
