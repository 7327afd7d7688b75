"""GP notes, read with the starter lexicon. The sentences here are model-written and labelled."""

import random
import tomllib
from pathlib import Path

import pytest

from elicitation.exchange import example
from tests.shared import shared
from tests.validation import red_flags
from validation.files.lexicon import read_lexicon, starter_lexicon
from validation.maths.letters.extraction import extract, findings_of
from validation.maths.letters.lexicon import state_of

STARTER = starter_lexicon()
SIGNS = {"present": "+", "denied": "-", "unclear": "?"}
NAMES = {
    flag: name.lower()
    for name, flag in vars(red_flags).items()
    if name.isupper() and isinstance(flag, str)
}
NAMES |= {
    "Weakened immunity = yes": "immunity",
    "Injecting drug use = yes": "injecting",
    "Recent trauma = minor fall": "fall",
    "Recent trauma = major trauma": "major",
    "Raised CRP or ESR = yes": "crp",
}


def said(text):
    found = findings_of(extract(STARTER, text))
    return {SIGNS[found[flag]] + name for flag, name in NAMES.items() if flag in found}


ADVICE = [
    ("No leg weakness.\nGo to hospital if\n- leg weakness\n- saddle numbness", "-weakness"),
    ("Come back if any of\nfever\nleg weakness\n\nNight pain", "+night"),
    ("Safety net\n\n1. Fever\n2. Saddle numbness\n\nKnown osteoporosis", "+osteoporosis"),
    ("- Review if worse\n- Known osteoporosis", "+osteoporosis"),
    ("Safety netting given.\nNight pain", "+night"),
    ("Afebrile. Red flags explained (fever, urinary retention).", "-fever"),
    ("I asked him to seek urgent care for saddle numbness.", ""),
]
EITHER_WAY = [
    ("Observe for leg weakness. SN re CES - urinary retention. Works on a cancer ward.", ""),
    ("He has not changed his diet yet has lost a stone", "+weight"),
    ("No personal history of malignancy", "-cancer"),
    ("Had urinary retention in 2018, none since", "?bladder"),
    ("I asked about fever, night pain and weight loss", "?fever ?night ?weight"),
    ("Handout given re urinary retention", "?bladder"),
    ("He is worried it is cancer", "?cancer"),
    ("Plan: paracetamol for fever\nPMH: osteoporosis", "?fever +osteoporosis"),
    ("Red flags discussed incl. fever, leg weakness", ""),
    ("Nothing to suggest leg weakness", "-weakness"),
    ("Has lost 4 kg on a diet", "?weight"),
    ("Wakes 3am w pain", "+night"),
    ("She has never smoked and developed a foot drop", "+weakness"),
    ("no allergies pmh breast cancer", "?cancer"),
    ("Urine dip negative fever 38.5", "?fever"),
    ("No fever + night pain", "-fever ?night"),
    ("No recurrence of breast cancer", "?cancer"),
    ("Never had night pain like this before", "?night"),
    ("Weight loss - not intentional", "+weight"),
    ("Lost 6 kg without dieting", "+weight"),
    ("No bowel symptoms, fever, weight loss or night pain", "-bowel -fever -weight -night"),
    ("Leg weakness reflexes absent", "+weakness"),
    ("No tablets relieve night pain", "?night"),
    ("No change in her leg weakness", "+weakness"),
    ("No worsening of leg weakness", "?weakness"),
    ("No fever until yesterday", "?fever"),
    ("Never smoked, breast cancer 2015", "?cancer"),
    ("No red flags\nNight pain", "+night"),
    ("Not eating, fever, weight loss", "?fever ?weight"),
    ("Nil fevers ongoing night pain", "-fever ?night"),
    ("No cough, no rash, fever since Monday", "?fever"),
    ("No fever, night pain", "-fever ?night"),
    ("No fever, weight loss (appetite is still good)", "-fever ?weight"),
    ("Denies fever, night pain when her back is worse", "-fever ?night"),
    ("The absence of fever and night pain is reassuring", "-fever ?night"),
    ("No fever, night pain that wakes her", "-fever ?night"),
    ("No fever, night pain, no weight loss", "-fever ?night -weight"),
    ("No bowel symptoms, new urinary retention", "-bowel ?bladder"),
    ("Not on any medication, previous breast cancer", "?cancer"),
    ("No response to naproxen, ongoing night pain", "+night"),
    ("No fever and positive for saddle anaesthesia", "-fever +saddle"),
    ("MRI without contrast showed osteoporotic collapse", "+osteoporosis"),
    ("We do not know the cause of her leg weakness", "?weakness"),
    ("Night pain SLR negative", "+night"),
    ("No fever last week. ?fever today", "?fever"),
]
SHORTHAND = [
    (
        "Screen: -ve fever, -ve urinary retention. Saddle anaesthesia neg.",
        "-fever -bladder -saddle",
    ),
    ("Fever -ve night pain +ve", "-fever +night"),
    ("Saddle anaesthesia: N", "-saddle"),
    ("Night pain is not a problem", "-night"),
    ("No change in appetite, fever or weight loss.", "-fever -weight"),
    ("Known prostate Ca with bone mets. Ongoing wt loss.", "+cancer +weight"),
    ("Both legs are getting weaker. Focal midline tenderness at T12.", "+weakness +tender"),
    ("He has not been able to pass urine", "+bladder"),
    ("Her husband is worried about her weight loss", "+weight"),
    ("Has lost 6kg. On prednisolone.", "+weight +steroids"),
    ("Temp 38.4, CRP 86", "+fever +crp"),
    ("Temp 37.9, CRP 4", ""),
    ("Bowel cancer screening is up to date. Hay fever. Fever last year.", ""),
    ("Breast cancer last year. Night pain since last year.", "+cancer +night"),
    ("Differential includes myeloma. ?osteoporosis", "?osteoporosis"),
]
BOXES = [
    ("Fever? ☐ Yes ☒ No\n1. Night pain: No\nWeight loss: ☒ Denied", "-fever -night -weight"),
    ("Red flags: ☐ Fever ☒ Night pain", "+night"),
    ("☒ Fever ☐ Night pain ☒ Weight loss", "+fever +weight"),
    ("☒ No fever ☒ Night pain", "-fever +night"),
    ("Fever: ☐ Yes ☒ No\nNight pain: ☒ Yes ☐ No\nWeight loss: ☐ Yes ☐ No", "-fever +night"),
    ("Fever: ☐ Yes ☒ No Night pain: ☒ Yes ☐ No", "-fever +night"),
    ("Fever?\n☐ Yes\n☒ No", "-fever"),
    ("Fever: ☐\nNight pain: ☒", "+night"),
    ("Fever ☐ Night pain ☒", "+night"),
    ("Fever: Yes ☐ No ☒", "-fever"),
    ("Refer urgently if:\n☒ Saddle numbness\n☐ Fever", "+saddle"),
    ("Family history: ☒ Breast cancer", ""),
    ("[x] Fever\n[ ] Night pain", "+fever"),
]
VARIED = [
    (
        "58M 3/52 LBP. Denies fevers, night sweats or LOW. Wakes at 3am with pain.",
        "-fever +night",
    ),
    ("PMH: Ca breast 2016 (WLE + RT), HTN", "+cancer"),
    ("Nil B&B disturbance, nil saddle paraesthesia", "-bladder -bowel -saddle"),
    ("She has been on 10mg prednisolone daily for PMR since 2021.", "+steroids"),
    ("Told to go straight to A&E should he notice numbness around the back passage.", ""),
    ("O/E: tender over L2 spinous process, afebrile", "+tender -fever"),
    ("Father died of prostate cancer aged 70.", ""),
    ("FHx\nMum - osteoporosis\nSister - breast ca\n\nO/E\nT 38.6", "+fever"),
    ("Never had cancer.", "-cancer"),
    ("He is not diabetic and takes methotrexate for RA.", "+immunity"),
    ("Unintentional weight loss of about a stone over 3 months", "+weight"),
    ("Has lost 8 kg on purpose with Slimming World", ""),
    ("Couldn't feel the toilet paper this morning and wet herself twice.", "+saddle +bladder"),
    (
        "Cauda equina symptoms (saddle numbness, urinary retention) were discussed.",
        "?saddle ?bladder",
    ),
    ("Worsening advice given re leg weakness, fever, incontinence", ""),
    ("No hx of trauma, malignancy or steroid use", "-cancer -steroids"),
    ("Fell off a ladder on Saturday, approx 2m", "+major"),
    ("Slipped on ice last week and landed on her bottom", "+fall"),
    ("ESR 72, CRP 104 - phoned pt", "+crp"),
    ("Bloods inc CRP normal. Apyrexial.", "-crp -fever"),
    ("Pain now radiating down both legs", "+both_legs"),
    ("L foot drop noted, new since last visit", "+weakness"),
    ("No weakness in the legs.", "-weakness"),
    ("Ibuprofen has not touched the night pain.", "?night"),
    ("Physio made no difference to her leg weakness", "?weakness"),
    ("No appetite, losing weight", "?weight"),
    ("Non-smoker, no alcohol, known osteoporosis on alendronate", "?osteoporosis"),
    ("DEXA requested to look for osteoporosis", ""),
    ("Pt anxious this could be cancer - reassured", "?cancer"),
    ("Cares for his wife, who has myeloma", ""),
    ("Daughter says he has been feverish and confused", "+fever"),
    ("Red flags:\nWeight loss - no\nFever - no\nNight pain - yes", "-weight -fever +night"),
    ("Weight loss Y\nFever N\nSaddle anaesthesia N", "+weight -fever -saddle"),
    ("°fever °wt loss °night pain", "-fever -weight -night"),
    ("Bladder and bowels working normally", "-bladder -bowel"),
    ("Perianal sensation reduced on the left, anal tone lax", "+saddle +bowel"),
    ("Injects heroin daily. Rigors overnight.", "+injecting +fever"),
    ("Renal transplant on tacrolimus", "+immunity"),
    ("Pain is constant, progressive and unrelieved by rest", "+constant"),
    ("Plan\n- naproxen\n- aware to attend ED with any saddle numbness or leg weakness", ""),
    ("Things to look out for\n* numbness between the legs\n* difficulty passing urine", ""),
    ("Any new leg weakness or urinary retention needs same day assessment.", "?weakness ?bladder"),
    ("In the event of fever she will ring 111.", ""),
    ("Denies saddle anaesthesia but has had two episodes of faecal incontinence", "-saddle +bowel"),
    ("There is no suggestion of bladder or bowel dysfunction.", "-bladder -bowel"),
    ("She doesn't report any night pain or fevers", "-night -fever"),
    ("I could not elicit any bony tenderness", "-tender"),
    ("Had a fever with flu 2 years ago", "?fever"),
    ("Possible weight loss, clothes looser", "?weight"),
    ("Not sure if she has had fevers", "?fever"),
    ("No red flags other than night pain", "+night"),
    ("No longer has any leg weakness", "?weakness"),
    ("Sleep ok, pain does not wake him", "-night"),
    ("Seen with wife. 2/7 urinary hesitancy + poor stream", "+bladder"),
    ("Hx: lymphoma (in remission)\nMeds: nil\nAllergies: none", "+cancer"),
    ("No fever\nweight loss 4kg in 2/12", "-fever +weight"),
    ("Advised weight loss and exercise", ""),
    ("Safety-netted for CES - saddle anaesthesia, bilateral sciatica, retention", ""),
    ("Fever and rigors for 3 days, advised to attend ED today", "+fever"),
    ("Power 3/5 right ankle dorsiflexion, sensation intact, no fever", "+weakness -fever"),
]


@pytest.mark.parametrize(("text", "expected"), [*ADVICE, *EITHER_WAY, *SHORTHAND, *BOXES, *VARIED])
def test_red_flags_are_read_as_a_gp_means_them(text, expected):
    assert said(text) == set(expected.split())


def test_red_flags_in_notes_that_others_wrote():
    counts = red_flags.tally(shared("data/notes"), lambda t: findings_of(extract(STARTER, t)))
    right = counts[True, "present"]
    assert right >= 0.9 * (right + counts[False, "present"])
    assert right >= 0.8 * sum(map(len, red_flags.PRESENT_IN.values()))
    assert counts[True, "denied"] == 0


def test_the_starter_lexicon_has_every_finding_in_the_example():
    study = tomllib.loads(Path(example.__file__).with_name("back_pain.toml").read_text("utf-8"))
    findings = {
        name: v for name, v in (study["risk"] | study["sign"]).items() if not v.get("dropped")
    }
    states = {(name, s) for name, v in findings.items() for s in v.get("states", ["yes"])}
    assert states == {state_of(label) for label in STARTER.labels} - {None}


def test_a_family_label_counts_only_a_relative_and_a_phrase_keeps_its_own_negation():
    def found(text):
        return findings_of(extract(STARTER, text))

    assert found("Brother has ankylosing spondylitis") == {
        "Family history of spondyloarthritis = yes": "present"
    }
    assert found("Has ankylosing spondylitis") == {}
    assert found("No fever, no trauma")["Recent trauma = none"] == "present"


def test_a_stored_lexicon_with_its_own_cue_words_and_short_phrases_still_reads():
    rows = b"label,phrase\nw,wt loss\nt,no trauma\nf,fever\n[negation before],no\n[warning],if"
    found = findings_of(extract(read_lexicon(("l.csv", rows)), "Wt loss. No fever, no trauma."))
    assert found == {"w": "present", "f": "denied", "t": "present"}


def test_any_jumble_of_words_and_marks_is_read_and_quoted_from_its_own_place():
    rng = random.Random(0)
    pieces = [*"☒☐:,?.()-→°\n\n", "no", "yes", "n", "if", "or", "and", "fever", "hx", "-ve"]
    pieces += ["night pain", "last year", "safety net", "denies", "afebrile", "mother", "\n- "]
    for _ in range(2000):
        text = " ".join(rng.choices(pieces, k=rng.randint(1, 12)))
        for mention in extract(STARTER, text):
            assert text[mention.start : mention.end].split()[0] in mention.sentence, text
