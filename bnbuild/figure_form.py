"""A published figure as a sentence to fill in."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from bnbuild.forms import note_field
from bnbuild.maths.fitting.figure_checks import MOST_PATIENTS
from bnbuild.maths.fitting.known import PublishedFigure, figure_question, proportions_from
from elicitation.errors import InputError
from elicitation.forms import MergesEdits
from probabilities.maths.answers import Question
from structure.handover import ChosenStructure

FEWEST_GIVEN = 4  # Boxes for describing the cases, unless a table's row needs more.


class FigureForm(MergesEdits, forms.Form):
    """Each choice is a variable's key and a state's place, so it outlives a renaming."""

    def __init__(
        self,
        data: QueryDict | None,
        chosen: ChosenStructure,
        question: Question | None,
        percents: Mapping[int, float | None],
        **initial: Any,
    ) -> None:
        """It opens on `question`, with `percents` by the place of a state."""
        self.structure = structure = chosen.structure
        self.states = {
            f"{row.states_key}={place}": (name, state)
            for name, row in sorted(chosen.rows.items(), key=lambda pair: pair[0].casefold())
            for place, state in enumerate(structure[name].states)
        }
        keys = {pair: key for key, pair in self.states.items()}
        given = question.given if question else ()
        initial |= {f"given{i}": keys[pair] for i, pair in enumerate(given)}
        for i, (place, percent) in enumerate(percents.items() if question else ()):
            name = question.variable if question else ""
            initial[f"state{i}"] = keys[name, structure[name].states[place]]
            initial[f"percent{i}"] = None if percent is None else f"{percent:.12g}"
        super().__init__(data, initial=initial)
        self.fields["n"] = forms.IntegerField(
            label=_("Sample size"), required=False, min_value=1, max_value=MOST_PATIENTS
        )
        choices = [(key, f"{name}: {state}") for key, (name, state) in self.states.items()]
        most_given = max(
            FEWEST_GIVEN, len(given), *(len(structure.parents(n)) for n in chosen.rows)
        )
        self.given = [f"given{i}" for i in range(most_given)]
        for i, key in enumerate(self.given):
            self.fields[key] = forms.ChoiceField(
                label=_("Who have (%(number)s)") % {"number": i + 1},
                choices=[("", _("nothing else in particular") if i else _("anything")), *choices],
                required=False,
            )
        most_states = max(len(percents), *(len(v.states) - 1 for v in structure.variables))
        self.shares = [(f"percent{i}", f"state{i}") for i in range(most_states)]
        for i, (percent_key, state_key) in enumerate(self.shares):
            number = f" ({i + 1})" if i else ""
            self.fields[percent_key] = forms.FloatField(
                label=_("Percentage") + number, required=not i, min_value=0, max_value=100
            )
            self.fields[state_key] = forms.ChoiceField(
                label=_("What they have") + number,
                choices=[("", _("Choose")), *choices],
                required=not i,
            )
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = field.label
        self.fields["citation"] = note_field(_("Citation"))
        self.fields["same_population"] = forms.BooleanField(
            label=_("It comes from the study's own population"),
            help_text=_("Only such figures are used to measure a bias that the panel shares."),
            required=False,
        )

    def sentence(self) -> dict[str, Any]:
        """The boxes that are in use, and the spare ones, for the page."""
        given = [self[key] for key in self.given]
        shares = [(self[percent], self[state]) for percent, state in self.shares]
        in_use = [box for box in given if box.value()] or given[:1]
        stated = [shares[0], *(pair for pair in shares[1:] if pair[0].value() or pair[1].value())]
        return {
            "given": in_use,
            "spare_given": [box for box in given if box not in in_use],
            "shares": stated,
            "spare_shares": [pair for pair in shares if pair not in stated],
        }

    def figure(self) -> tuple[PublishedFigure, list[int]]:
        """With the places of the states that were typed."""
        data = self.cleaned_data
        name = self.states[data["state0"]][0]
        percents: dict[str, float] = {}
        given: dict[str, str] = {}
        for percent, key in ((data[p], data[s]) for p, s in self.shares):
            if percent is None and not key:
                continue
            if percent is None or not key:
                raise InputError(_("Each percentage needs a state, and each state a percentage."))
            variable, state = self.states[key]
            if variable != name or state in percents:
                text = _("Each further percentage must be for another state of “%(name)s”.")
                raise InputError(text % {"name": name})
            percents[state] = percent
        for variable, state in (self.states[data[key]] for key in self.given if data[key]):
            if given.setdefault(variable, state) != state:
                text = _("Nobody has two states of “%(name)s” at once. Choose one.")
                raise InputError(text % {"name": variable})
        definition = self.structure[name]
        figure = PublishedFigure(
            figure_question(self.structure, name, given),
            proportions_from(definition, percents),
            data["citation"],
            data["same_population"],
            data["n"],
        )
        return figure, [definition.states.index(state) for state in percents]
