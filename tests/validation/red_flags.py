"""Model-labelled red flags in twelve SynGP500 notes, and how a reading of them is scored.

The labels were written before any program's output was seen. The notes are not in the project.
"""

from collections import Counter

CANCER, FEVER, NIGHT = "History of cancer = yes", "Fever = yes", "Night pain = yes"
WEAKNESS, WEIGHT = "Leg weakness = yes", "Unexplained weight loss = yes"
BLADDER, BOWEL = "New bladder disturbance = yes", "New bowel incontinence = yes"
SADDLE, BOTH_LEGS = "Saddle numbness = yes", "Leg pain = both legs"
TENDER, CONSTANT = "Tenderness over a vertebra = yes", "Constant, worsening pain = yes"
OSTEOPOROSIS, STEROIDS = "Osteoporosis = yes", "Long-term steroid use = yes"
RED_FLAGS = {
    *(CANCER, FEVER, NIGHT, WEAKNESS, WEIGHT, BLADDER, BOWEL, SADDLE, BOTH_LEGS, TENDER),
    *(CONSTANT, OSTEOPOROSIS, STEROIDS, "Weakened immunity = yes", "Injecting drug use = yes"),
    *("Recent trauma = minor fall", "Recent trauma = major trauma", "Raised CRP or ESR = yes"),
}
PRESENT_IN = {
    "23056005_0056_Sciatica.txt": {WEAKNESS},
    "23056005_0067_Sciatica.txt": {WEAKNESS},
    "238108007_0008_Cachexia.txt": {CANCER, WEIGHT},
    "247369005_0130_Facet_joint_syndrome.txt": {NIGHT},
    "247369005_0140_Facet_joint_syndrome.txt": {NIGHT},
    "248279007_0188_Frailty.txt": {OSTEOPOROSIS},
    "281352004_0379_Iliopsoas_bursitis.txt": set(),
    "396275006_0069_Osteoarthritis.txt": set(),
    "399068003_0018_Cancer_of_prostate.txt": {CANCER},
    "61974008_0080_Epidural_abscess.txt": {FEVER, BLADDER, TENDER, CONSTANT},
    "76107001_0056_Spinal_stenosis.txt": {BOTH_LEGS},
    "95315005_0100_Uterine_fibroid.txt": set(),
}


def tally(folder, read):
    """Counts by whether a red flag is truly present, and what `read` finds in the note's text."""
    counts = Counter()
    for name, present in PRESENT_IN.items():
        found = read((folder / name).read_text("utf-8"))
        counts.update((flag in present, found.get(flag, "absent")) for flag in RED_FLAGS)
    return counts
