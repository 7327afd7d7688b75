"""Who may use each URL of a study. Written by judgement: never copy it from the decorators."""

OWNERS = {"owner"}
EDITORS = OWNERS | {"researcher"}
RUNNERS = EDITORS | {"facilitator"}
TEAM = RUNNERS | {"analyst"}
PANEL = {"panellist", "validator"}

# Who may read (GET), who may send (POST, PATCH, DELETE), and the URLs' names under each namespace.
_TABLE = [
    # Group figures, and calculations that store nothing.
    (TEAM, TEAM, {
        "": """study history round preview job workshop_minutes read_report report_protocol.docx
            report_report.html report_report.docx report_tables.xlsx report_tables.zip
            report_figures.zip download_history round_groups progress""",
        "statements:": "lists results download",
        "variables:": "results",
        "structure:": "links results picture",
        "probabilities:": "results",
        "bnbuild:": """table_template network amendments published review table download groups
            reasons figures_template suggested_figures""",
        "validation:": """explorer datasets mapping dataset analysis accuracy base_rates strength
            letters download_lexicon try_lexicon letter_findings download_letter_batch baselines
            expectations check_expectations trace_expectation download_expectations
            sensitivity scenarios compare results""",
        "api:": "check_expectations round_groups query score sensitivity",
    }),
    # Publishing.
    (TEAM, EDITORS, {
        "validation:": "publication",
        "api:": "publications clinic_links clinic_link",
    }),
    (TEAM, TEAM, {"validation:": "publications download_calculator"}),
    (EDITORS, EDITORS, {"validation:": "publish revoke_link"}),
    # Saved cases.
    (TEAM, TEAM, {"validation:": "open_case trace_case", "api:": "saved_case"}),
    (RUNNERS, RUNNERS, {"validation:": "send_case_back", "api:": "send_back"}),
    (EDITORS, EDITORS, {"validation:": "case_as_scenario case_as_expectation"}),
    # Running rounds, and starting calculations that decide nothing.
    (TEAM, RUNNERS, {
        "": "comments report",
        "structure:": "try_links",
        "bnbuild:": "rehearsal",
        "api:": "rounds round move finalise retry builds",
    }),
    (TEAM, RUNNERS, {"probabilities:": "discussion", "api:": "discussion"}),
    # The study's content and decisions.
    (TEAM, EDITORS, {
        "variables:": "list decide categories",
        "structure:": "asking reasons",
        "probabilities:": "proofread minutes",
        "bnbuild:": """sources import_network roles use_structure upload_table
            amend figure upload_figures""",
        "validation:": "link_tests update lexicon letter_batch decision_rule",
        "api:": """study overrides report results job variables upload_variables confirm_variables
            variable overrule_variable links overrule_link confirm_structure networks network
            download sources scenarios scenario categories proposed_links choose_grids
            expectations expectation link_reasons
            figures upload_figures remove_figure""",
    }),
    # Rounds and workshops under way, which show who has taken part.
    (RUNNERS, RUNNERS, {
        "": """retry_mail remind new_round move_round paper paper_questions paper_entry retry_job
            new_workshop workshop_control workshop_projector workshop_pulse workshop_notes
            workshop_attendance workshop_simulate workshop_agenda""",
        "bnbuild:": "build",
        "validation:": "prepare send_back",
    }),
    # The panel's names.
    (RUNNERS, EDITORS, {"": "panel mail", "api:": "panel panellist"}),
    # Sign-in links, consent, the whole study's data, and forms that only change things.
    (EDITORS, EDITORS, {
        "": """change_study try_mail consent_wording open_link person act_on_person paper_consent
            workshop_cards export_study groups study_folder consent_register""",
        "statements:": "add_list change_list import undo_import",
        "variables:": "change remove overrule tidy",
        "structure:": "add_link editor decide confirm",
        "bnbuild:": "undo_amendment correction source",
        "validation:": """save_case upload_patients map_patients delete_dataset start_accuracy
            start_links start_strength start_update upload_letters upload_lexicon
            delete_letter_batch start_baselines delete_baselines add_scenario change_scenario
            add_expectation
            change_expectation remove_expectation upload_expectations
            remove_scenario draw_scenarios settle_letter_batch""",
        "api:": "export keep_version",
    }),
    (OWNERS, OWNERS, {"": "team change_team privacy remove_study"}),
    (PANEL, PANEL, {
        "": """consent so_far choices download_answers released_comments tasks check save_answers
            workshop workshop_phone_pulse workshop_pack another_device""",
        "statements:": "answer feedback",
        "variables:": "answer feedback",
        "structure:": "answer feedback",
        "probabilities:": "expertise seen training answer feedback",
        "validation:": "answer feedback",
    }),
]  # fmt: skip

WHO_MAY = {
    namespace + name: (read, send)
    for read, send, groups in _TABLE
    for namespace, names in groups.items()
    for name in names.split()
}
