from django.urls import path

from validation.accuracy import views as accuracy
from validation.decisions.views import decision_rule
from validation.evidence import views as evidence
from validation.expectations import views as expectations
from validation.explorer import views as explorer
from validation.letters.views import batches, lexicon
from validation.patients import views as patients
from validation.publishing import urls as publishing
from validation.saved_cases import urls as saved_cases
from validation.scenarios import views as scenarios
from validation.sensitivity.views import sensitivity
from validation.triage import views as triage

TEAM = "studies/<int:study_id>/validation/"
PANEL = "panel/<int:study_id>/validation/"
EXPECTATIONS = TEAM + "expectations/"
EXPECTATION = EXPECTATIONS + "<int:expectation_id>/"
CHECKS = EXPECTATIONS + "version/<int:number>/"
PATIENTS = TEAM + "patients/"
DATASET = PATIENTS + "<int:dataset_id>/"
ANALYSIS = PATIENTS + "analyses/<int:analysis_id>/"
LETTERS = TEAM + "letters/"
BATCH = LETTERS + "<int:letter_batch_id>/"

urlpatterns = [
    path(TEAM + "decision/", decision_rule, name="decision_rule"),
    path(TEAM + "scenarios/", scenarios.scenarios, name="scenarios"),
    path(TEAM + "scenarios/new/", scenarios.write, name="add_scenario"),
    path(TEAM + "scenarios/<int:scenario_id>/", scenarios.write, name="change_scenario"),
    path(TEAM + "scenarios/<int:scenario_id>/remove/", scenarios.remove, name="remove_scenario"),
    path(TEAM + "scenarios/draw/", scenarios.draw, name="draw_scenarios"),
    path(EXPECTATIONS, expectations.expectations, name="expectations"),
    path(EXPECTATIONS + "new/", expectations.add, name="add_expectation"),
    path(EXPECTATIONS + "upload/", expectations.upload, name="upload_expectations"),
    path(EXPECTATIONS + "download/", expectations.download, name="download_expectations"),
    path(EXPECTATION, expectations.change, name="change_expectation"),
    path(EXPECTATION + "remove/", expectations.remove, name="remove_expectation"),
    path(CHECKS, expectations.expectations, name="check_expectations"),
    path(CHECKS + "<int:expectation_id>/", expectations.trace, name="trace_expectation"),
    path(TEAM + "prepare/", scenarios.prepare, name="prepare"),
    path(TEAM + "send-back/", scenarios.send_back, name="send_back"),
    path(TEAM + "compare/", scenarios.compare, name="compare"),
    path(TEAM + "<int:round_id>/results/", scenarios.results, name="results"),
    path(PANEL + "<int:round_id>/", scenarios.answer, name="answer"),
    path(PANEL + "<int:round_id>/feedback/", scenarios.feedback, name="feedback"),
    path(TEAM + "explorer/<int:number>/", explorer.explorer, name="explorer"),
    path(TEAM + "explorer/<int:number>/scenario/", explorer.save, name="save_case"),
    path(TEAM + "matters/<int:number>/", sensitivity, name="sensitivity"),
    path(PATIENTS, patients.datasets, name="datasets"),
    path(PATIENTS + "upload/", patients.upload, name="upload_patients"),
    path(PATIENTS + "map/", patients.map_patients, name="map_patients"),
    path(PATIENTS + "mappings/<int:saved_mapping_id>/", patients.download_mapping, name="mapping"),
    path(DATASET, patients.dataset, name="dataset"),
    path(DATASET + "delete/", patients.delete, name="delete_dataset"),
    path(ANALYSIS, patients.analysis, name="analysis"),
    path(DATASET + "accuracy/", accuracy.start, name="start_accuracy"),
    path(ANALYSIS + "accuracy/", accuracy.result, name="accuracy"),
    path(TEAM + "base-rates/", accuracy.calculator, name="base_rates"),
    *(
        path(f"{DATASET}{kind}/", evidence.start, {"kind": kind}, name=f"start_{kind}")
        for kind in ("links", "strength", "update")
    ),
    path(ANALYSIS + "links/", evidence.links, name="link_tests"),
    path(ANALYSIS + "strength/", evidence.strength, name="strength"),
    path(ANALYSIS + "update/", evidence.update, name="update"),
    path(LETTERS, batches.letters, name="letters"),
    path(LETTERS + "upload/", batches.upload, name="upload_letters"),
    path(LETTERS + "lexicon/", lexicon.lexicon, name="lexicon"),
    path(LETTERS + "lexicon/upload/", lexicon.upload, name="upload_lexicon"),
    path(LETTERS + "lexicon/download/", lexicon.download, name="download_lexicon"),
    path(LETTERS + "lexicon/try/", lexicon.try_letter, name="try_lexicon"),
    path(LETTERS + "findings/<int:number>/", lexicon.findings, name="letter_findings"),
    path(BATCH, batches.batch, name="letter_batch"),
    path(BATCH + "download/", batches.download, name="download_letter_batch"),
    path(BATCH + "unclear/", batches.settle, name="settle_letter_batch"),
    path(BATCH + "delete/", batches.delete, name="delete_letter_batch"),
    path(TEAM + "baselines/", triage.results, name="baselines"),
    path(TEAM + "baselines/new/", triage.start, name="start_baselines"),
    path(TEAM + "baselines/delete/", triage.delete, name="delete_baselines"),
    *publishing.urlpatterns,
    *saved_cases.urlpatterns,
]
