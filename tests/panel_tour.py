"""A small study with simulated answers, taken through all that its panel and its room can read."""

from dataclasses import dataclass
from datetime import timedelta

from django.test import Client
from django.urls import resolve, reverse
from django.utils import timezone

from elicitation.maths.settings import MethodSettings
from elicitation.models import Mail, Panellist
from elicitation.people.panel.consent import revise_text
from elicitation.people.panel.invitations import set_open_link
from elicitation.people.studies.actions import create_study
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.mail.sending import letter
from elicitation.rounds.stage import stage_of, stages
from elicitation.rounds.workshops import actions, facilitating
from elicitation.rounds.workshops.views.shared_device import shared_path
from elicitation.statements.actions import save_list
from elicitation.statements.models import StatementList
from probabilities.actions.discussion import draft_discussion
from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from structure.actions import confirm_structure
from structure.maths.graph import Link
from structure.proposing import propose_links
from tests.cast import Clinician, finalised, opened, team_member
from tests.routes import routes
from tests.structure.room import vote
from tests.validation.studies import build
from tests.variables.steps import answers_for
from validation.publishing.actions import Clinic, publish, revoke
from validation.scenarios.actions import add_scenario
from variables.actions.definitions import add_variables
from variables.files.definitions import StartingVariable
from variables.handover import confirm_variables
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.grounds import Grounds

LISTS = {
    "risk": ["Osteoporosis", "Trauma"],
    "judgement": ["Hernia", "Stress"],
    "sign": ["VAS"],
    "treatment": ["Yoga"],
}


@dataclass(frozen=True)
class Screen:
    name: str  # Where the study stood, and the route.
    route: str
    url: str
    client: Client | None
    kind: str  # "html", "csv", "javascript" or "text".
    text: str


class Tour:
    """`write` turns each text that a person would type into the study's language."""

    def __init__(self, language, write=str):
        self.write, self.by = write, team_member("researcher")
        self.by.name = write("Team")
        self.by.save()
        self.study = create_study(
            title=write("Lumbago"),
            population=write("Lumbago 18+"),
            improvement=write("VAS < 3"),
            method=MethodSettings(quorum=3),
            language=language,
            by=self.by,
        )
        self.team, self.device = Client(), Client()
        self.team.force_login(self.by)
        self.panel = [self.invited() for _ in range(3)]
        self.reader = self.panel[0]

    def invited(self, **options):
        return Clinician(
            self.study, f"{self.write('Panel')} {self.study.panellists.count()}", **options
        )

    def screens(self):
        """Each is yielded while the study stands as the screen shows it."""
        yield from self.joining()
        yield from self.variables()
        yield from self.structure()
        yield from self.probabilities()
        yield from self.validation()
        yield from self.publishing()
        yield from self.statements()
        yield from self.leaving()

    def url(self, name, *rounds):
        return reverse(name, args=[self.study.pk, *(round_.pk for round_ in rounds)])

    def see(self, moment, client, url, data=None):
        if data is None:
            response = client.get(url, follow=True)
        else:
            response = client.post(url, data, follow=True)
        url = response.redirect_chain[-1][0] if response.redirect_chain else url
        route = resolve(url.partition("?")[0]).view_name
        kind = response["Content-Type"].partition(";")[0].partition("/")[2]
        text = response.getvalue().decode("utf-8-sig")
        return Screen(f"{moment} {route}", route, url, client, kind, text)

    def round_pages(self, moment, round_, person):
        """Every route of the panel's that shows something about this round."""
        for route in routes():
            is_its_stage = route.name.rpartition(":")[0] in ("", round_.stage)
            if route.is_for_panel and "round_id" in route.parameters and is_its_stage:
                response = person.client.get(url := self.url(route.name, round_))
                if response.status_code == 200 and "html" in response["Content-Type"]:
                    name = f"{moment} {route.name}"
                    yield Screen(name, route.name, url, person.client, "html", response.text)
        yield self.see(moment, person.client, self.url("tasks"))

    def mail(self, kind, round_=None):
        message = letter(Mail(kind=kind, round=round_), self.reader.panellist, "/")
        return Screen(f"mail {kind}", "", "", None, "text", f"{message.subject}\n\n{message.body}")

    def refused(self, round_, person):
        """The reply to answers of the wrong shape, and to one that is no question's."""
        key = next(iter(stage_of(round_).items_for(round_, person.panellist.pseudonym_id))).key
        figures = {"shares": [1, 2]} if round_.stage == "probabilities" else [101]
        wrong = [(key, 11), (key, figures), ("0", 0)]
        answers = [vars(person.revision(*each)) for each in wrong]
        url, batch = self.url("save_answers", round_), {"panellist": person.panellist.pk}
        reply = person.client.post(url, batch | {"answers": answers}, "application/json")
        text = "\n".join(receipt["message"] for receipt in reply.json()["receipts"])
        return Screen(f"{round_.stage} refusals", "save_answers", url, None, "text", text)

    def online(self, stage, answers, person=None):
        """A round from its opening to its release. `answers` takes it and a person's number."""
        round_, person = opened(self.study, stage), person or self.reader
        moment = f"{stage} {round_.number}"
        deadline = timezone.now() + timedelta(days=3)
        lifecycle.set_deadline(round_=round_, deadline=deadline, by=self.by)
        yield from self.round_pages(f"{moment} open", round_, person)
        yield self.mail(Mail.Kind.OPENED, round_)
        yield self.mail(Mail.Kind.REMINDER, round_)
        if stage == "probabilities":
            Training.objects.update_or_create(
                panellist=person.panellist, defaults={"done": len(EXERCISES)}
            )
            yield self.see(moment, person.client, self.url("probabilities:answer", round_))
        yield self.refused(round_, person)
        booklet = {"who": self.panel[1].panellist.pk}
        yield self.see(moment, self.team, self.url("paper_questions", round_), booklet)
        for number, each in enumerate(self.panel):
            given = answers(round_, number)
            each.answer(round_, given, submits=False)
            key, value = next(iter(given.items()))
            each.send(round_, each.revision(key, value, comment=self.write("Idem.")))
            if each is not person:
                each.answer(round_, {})
        yield self.mail(Mail.Kind.REMINDER, round_)
        yield self.see(f"{moment} answered", person.client, self.url("check", round_))
        yield self.see(f"{moment} submitted", person.client, self.url("check", round_), {})
        finalised(round_, release=True)
        yield from self.round_pages(f"{moment} released", round_, person)

    def second_look(self, stage):
        """The next round shows the last one's answers. It is then given up."""
        round_ = opened(self.study, stage)
        yield self.see(f"{stage} again", self.reader.client, self.url(f"{stage}:answer", round_))
        lifecycle.close_round(round_=round_, by=self.by)
        lifecycle.cancel_round(round_=round_, by=self.by)

    def room(self, moment, round_):
        moment = f"{round_.stage} workshop {moment}"
        yield self.see(moment, self.reader.client, self.url("workshop", round_))
        yield self.see(moment, self.team, self.url("workshop_projector", round_))
        yield self.see(moment, self.device, shared_path(round_))

    def workshop(self, stage, value, closing=None):
        """Everyone votes `value` on each topic."""
        round_ = actions.draft_workshop(study=self.study, stage=stage, by=self.by)
        move = {"round_": round_, "by": self.by}
        yield self.see(f"{stage} draft", self.reader.client, self.url("tasks"))
        lifecycle.open_round(**move)
        yield self.see(stage, self.reader.client, self.url("workshop_pack", round_))
        yield from self.room("opens", round_)
        first, *others = round_.agenda.all()
        actions.go_to(keys=[first.key], **move)
        yield from self.room("discusses", round_)
        vote(round_, first.label, self.panel, [value] * 3, reveal=False)
        yield from self.room("votes", round_)
        actions.close_vote(**move)
        yield self.see(f"{stage} workshop voted", self.team, self.url("workshop_projector", round_))
        if stage == "structure":
            facilitating.show_picture(shown=True, **move)
            yield self.see("picture", self.team, self.url("workshop_projector", round_))
            yield self.see(
                "picture", self.team, self.url("structure:picture", round_) + "?projector"
            )
            facilitating.show_picture(shown=False, **move)
        for topic in others:
            vote(round_, topic.label, self.panel, [value] * 3)
        if closing:
            actions.open_closing(**move)
            yield from self.room("closes", round_)
            yield self.see("wrong code", self.device, shared_path(round_), {"code": "0"})
            for sent in ("late", "arrival", "vote"):
                yield self.see(sent, self.device, f"{shared_path(round_)}?sent={sent}")
            card = {"person": self.panel[1].panellist.pk}
            yield self.see("card", self.team, self.url("workshop_cards", round_), card)
            for person in self.panel:
                person.answer(round_, closing(round_))
        finalised(round_, release=True)
        if closing:
            yield self.see("ended", self.reader.client, self.url("workshop", round_))
            yield self.see("ended", self.team, self.url("workshop_projector", round_))

    def joining(self):
        self.study.keep_until = timezone.localdate() + timedelta(days=400)
        self.study.save()
        set_open_link(study=self.study, is_on=True, by=self.by)
        client, apply = Client(), reverse("apply", args=[self.study.open_token])
        yield self.see("new", client, apply)
        yield self.see("blank", client, apply, {})
        yield self.mail(Mail.Kind.INVITATION)
        yield self.mail(Mail.Kind.LINK)
        self.newcomer = self.invited(consents=False)
        yield self.see("new", client, self.newcomer.path)
        yield self.see("new", self.newcomer.client, self.url("consent"))
        yield self.see("blank", self.newcomer.client, self.url("consent"), {"version": 1})
        yield self.see("used", client, self.newcomer.path)
        yield self.see("new", client, reverse("lost_link"))
        yield self.see("signed out", client, self.url("tasks"))
        yield self.see("new", self.reader.client, reverse("offline_worker"))
        paper = reverse("paper_consent", args=[self.study.pk, self.newcomer.panellist.pk])
        yield self.see("new", self.team, paper)

    def variables(self):
        write = self.write
        scale = {"kind": Kind.RANKED, "states": ("0–3", "4–6", "7–10"), "cut_points": (0, 4, 7, 10)}
        kinds = {"Stress": {"kind": Kind.LABELLED, "states": ("I", "I+", "I++")}, "VAS": scale}
        starting = [
            StartingVariable(Definition(write(name), Category(key), **kinds.get(name, {})), None)
            for key, names in LISTS.items()
            for name in names
        ]
        add_variables(study=self.study, variables=starting, by=self.by)
        lists = {key: list(map(write, names)) for key, names in LISTS.items()}
        split = lists | {"risk": lists["risk"][:1], "sign": [*lists["sign"], lists["risk"][1]]}
        yield from self.online(
            "variables", lambda round_, n: answers_for(round_, lists if n else split)
        )
        yield from self.second_look("variables")

        def orders(round_):
            return {k: v for k, v in answers_for(round_, lists).items() if isinstance(v, list)}

        yield from self.workshop("variables", "risk", closing=orders)
        confirm_variables(study=self.study, by=self.by)

    def structure(self):
        def label(*names):
            return " → ".join(map(self.write, names))

        proposed = Link(self.write("Osteoporosis"), self.write("Trauma"))
        propose_links(study=self.study, links={proposed: Grounds(self.write("Idem."))}, by=self.by)
        scores = {
            label("Osteoporosis", "Trauma"): ["reversed", 3, 3],
            label("Trauma", "Hernia"): [0, 2, 3],
            label("Hernia", "VAS"): [3, 3, 3],
            label("Stress", "VAS"): [3, 3, 3],
            label("Hernia", "Yoga"): [3, 3, 3],
        }

        def answers(round_, n):
            return {item.key: scores.get(item.label, [0] * 3)[n] for item in round_.items.all()}

        yield from self.online("structure", answers)
        yield from self.second_look("structure")
        yield from self.workshop("structure", 3)
        confirm_structure(study=self.study, by=self.by)

    def probabilities(self):
        def answers(round_, n):
            sizes = {row.pk: len(row.states) for row in self.study.variables.all()}
            ranked = self.study.variables.get(kind=Kind.RANKED).pk
            shares = {2: [70 - n, 30 + n], 3: [70 - n, 29.5 + n, 0.5]}
            return {
                item.key: {"range": [4 + n / 2, 2, 7]}
                if (pk := item.payload["variable"]) == ranked
                else {"shares": shares[sizes[pk]]}
                for item in stage_of(round_).items_for(round_, self.panel[n].panellist.pseudonym_id)
            }

        yield from self.online("probabilities", answers)
        draft_discussion(study=self.study, by=self.by, planner=stages()["probabilities"].planner)
        yield from self.second_look("probabilities")
        yield from self.discussion_room(answers)
        assert build(self.study).problems == []

    def discussion_room(self, answers):
        """A vote on a question of each kind. The workshop is then given up."""
        round_ = actions.draft_workshop(study=self.study, stage="probabilities", by=self.by)
        move = {"round_": round_, "by": self.by}
        lifecycle.open_round(**move)
        yield self.see("discussion", self.reader.client, self.url("workshop_pack", round_))
        rows = {row.pk: row for row in self.study.variables.all()}
        by_kind = {rows[item.payload["variable"]].kind: item for item in round_.items.all()}
        for kind, item in by_kind.items():
            vote(round_, item.label, self.panel, [answers(round_, 1)[item.key]] * 3, reveal=False)
            yield from self.room(f"votes on {kind}", round_)
            actions.close_vote(**move)
            yield self.see(f"{kind} voted", self.team, self.url("workshop_projector", round_))
        lifecycle.close_round(**move)
        lifecycle.cancel_round(**move)

    def validation(self):
        title, findings = (
            self.write("Casus 1"),
            {self.write("Trauma"): self.study.variables.first().states[1]},
        )
        add_scenario(
            study=self.study,
            title=title,
            vignette=self.write("Lumbago."),
            findings=findings,
            by=self.by,
        )
        validator = self.invited(role=Panellist.Role.VALIDATOR)
        self.panel.append(validator)

        def answers(round_, n):
            shares = {1: [30 + n], 3: [70 - n, 29.5 + n, 0.5]}
            return {item.key: shares[len(item.payload["states"])] for item in round_.items.all()}

        yield from self.online("validation", answers, validator)
        self.panel.remove(validator)
        yield from self.second_look("validation")

    def publishing(self):
        write, version = self.write, self.study.networks.last()
        card = {"intended_use": write("Triage"), "population": write("Lumbago 18+")}
        card |= {"review_by": timezone.localdate() + timedelta(days=9), "note": write("Yoga")}
        old, new = (
            publish(
                version=version, clinics=[Clinic(write("Noord"))], by=self.by, **card
            ).links.get()
            for _ in range(2)
        )
        revoke(link=new, by=self.by)
        for page in ("", "changes/", "download/"):
            yield self.see("superseded", Client(), old.get_absolute_url() + page)
        yield self.see("revoked", Client(), new.get_absolute_url())

    def statements(self):
        write = self.write
        fields = {"title": write("Protocol"), "question": write("Relevant?")}
        fields |= {"low_label": write("Minimum"), "high_label": write("Maximum")}
        texts = [write("MRI < 6"), write("Yoga 2×")]
        save_list(
            statement_list=StatementList(study=self.study), fields=fields, texts=texts, by=self.by
        )

        def answers(round_, n):
            return dict(zip([item.key for item in round_.items.all()], [1 + 4 * n, 9], strict=True))

        yield from self.online("statements", answers)
        yield from self.second_look("statements")
        yield from self.workshop("statements", 8)

    def leaving(self):
        client = self.reader.client
        for route in routes():
            if route.is_for_panel and route.parameters == ("study_id",):
                yield self.see("last", client, self.url(route.name))
        yield self.see("made", client, self.url("another_device"), {})
        text = self.study.consent_texts.latest()
        texts = {"information": text.information, "statement": text.statement}
        revise_text(study=self.study, by=self.by, **texts, eligibility=self.write("Specialist?"))
        yield self.see("revised", client, self.url("consent"))
        yield self.see("stop", client, self.url("choices"), {"action": "stop"})
        yield self.see("left", client, self.url("choices"), {"action": "sign_out"})
        yield self.see("left", self.newcomer.client, self.url("choices"), {"action": "erase"})
