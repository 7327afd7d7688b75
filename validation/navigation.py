"""The tabs of stage 4, patients and publishing, and those that explore the network."""

from bnbuild.handover import NETWORK_SECTION as NETWORK
from bnbuild.handover import has_versions, version_shown
from elicitation.rounds.navigation import Tab, stage_tabs

STAGE = "validation"

TABS = [
    Tab(NETWORK, 20, "Try a case", "validation:explorer", version_shown, is_shortcut=True),
    Tab(NETWORK, 40, "What matters most", "validation:sensitivity", version_shown),
    Tab(NETWORK, 50, "Score and flags", "validation:decision_rule", when=version_shown),
    *stage_tabs(STAGE),
    Tab(
        STAGE,
        10,
        "Scenarios",
        "validation:scenarios",
        when=version_shown,
        also=("validation:prepare", "validation:send_back"),
    ),
    Tab(STAGE, 20, "Expectations", "validation:expectations", when=version_shown),
    Tab(STAGE, 95, "Compare versions", "validation:compare", when=has_versions),
    Tab("patients", 10, "Datasets", "validation:datasets"),
    Tab("patients", 20, "Referral letters", "validation:letters", manual="letters"),
    Tab("patients", 30, "Triage baselines", "validation:baselines", manual="letters"),
    Tab("patients", 40, "Base rates", "validation:base_rates"),
    Tab("publishing", 10, "Publications", "validation:publications"),
    Tab("publishing", 20, "Open a saved case", "validation:open_case", when=version_shown),
]
