"""The tabs of stage 4, patients and publishing, and those that explore the network."""

from bnbuild.handover import NETWORK_SECTION as NETWORK
from bnbuild.handover import has_versions, version_shown
from elicitation.rounds.navigation import Tab, stage_tabs

STAGE = "validation"

TABS = [
    Tab(
        NETWORK,
        20,
        "Try a case",
        "validation:explorer",
        version_shown,
        is_shortcut=True,
        manual="network#try-a-case",
    ),
    Tab(
        NETWORK,
        40,
        "What matters most",
        "validation:sensitivity",
        version_shown,
        manual="network#see-what-matters-most",
    ),
    Tab(
        NETWORK,
        50,
        "Score and flags",
        "validation:decision_rule",
        when=version_shown,
        manual="network#set-a-score-and-flags",
    ),
    *stage_tabs(STAGE),
    Tab(
        STAGE,
        10,
        "Scenarios",
        "validation:scenarios",
        when=version_shown,
        also=("validation:prepare", "validation:send_back"),
    ),
    Tab(
        STAGE,
        20,
        "Expectations",
        "validation:expectations",
        when=version_shown,
        manual="validation#state-expectations",
    ),
    Tab(
        STAGE,
        95,
        "Compare versions",
        "validation:compare",
        when=has_versions,
        manual="validation#compare-versions",
    ),
    Tab("patients", 10, "Datasets", "validation:datasets"),
    Tab(
        "patients",
        20,
        "Referral letters",
        "validation:letters",
        manual="patients#read-referral-letters",
    ),
    Tab(
        "patients",
        30,
        "Triage baselines",
        "validation:baselines",
        manual="patients#run-triage-baselines",
    ),
    Tab(
        "patients",
        40,
        "Base rates",
        "validation:base_rates",
        manual="patients#allow-for-base-rates",
    ),
    Tab("publishing", 10, "Publications", "validation:publications"),
    Tab(
        "publishing",
        20,
        "Open a saved case",
        "validation:open_case",
        when=version_shown,
        manual="publishing#keep-it-up-to-date",
    ),
]
