"""The colleague's memo, and the question about it."""

from dataclasses import dataclass

from course_lib.practice import Mistake, Selection

from ..shared import not_all_drawn
from .facts import CLAIM_COUNT, Facts


@dataclass(frozen=True)
class Claim:
    """A line of the memo, in a faulty and a correct form, each with the reason that it is so."""

    fault: str
    lesson: int
    faulty: tuple[str, str]
    correct: tuple[str, str]


# A case names its claims by their places here, so keep the order.
CLAIMS = (
    Claim(
        "tuning on test", 10,
        ("We tried forty thresholds on the test set, and report the best F1 among them.",
         "The best of forty tries is partly luck, so that F1 is likely to be too high."),
        ("We tried forty thresholds on the validation set, and ran the best once on the test set.",
         "A validation set is for trying many things, and the test set was used once."),
    ),
    Claim(
        "accuracy without a baseline", 2,
        ("Nine cases in ten are negative, so our accuracy of 89% shows that the model is useful.",
         "Flagging nothing would score 90%."),
        ("Nine cases in ten are negative, so our accuracy of 89% cannot show that it is useful.",
         "Flagging nothing would score 90%, so the caution is right."),
    ),
    Claim(
        "AUC from predictions", 6,
        ("ROC AUC was computed from the output of `predict`, on the test set.",
         "`predict` gives decisions, and AUC needs the scores."),
        ("ROC AUC was computed from the output of `predict_proba`, on the test set.",
         "Those are the scores, which is what AUC needs."),
    ),
    Claim(
        "AUC taken for calibration", 11,
        ("With an AUC of 0.93, we can take a score of 0.8 to mean an 80% chance.",
         "AUC sees only the order. Halving every score would leave it unchanged."),
        ("Despite an AUC of 0.93, we treat the scores as a ranking, not as probabilities.",
         "A high AUC does not show that scores are calibrated, so the caution is right."),
    ),
    Claim(
        "precision carried to another prevalence", 9,
        ("Precision was 0.9 on a sample chosen to be half positive, so nine flags in ten will be "
         "real in use.",
         "Where positives are rarer, the same model has a lower precision."),
        ("Recall was 0.9 on a sample chosen to be half positive, so we expect about that in use, "
         "on similar cases.",
         "Recall looks only at the positives, so it does not depend on how common they are."),
    ),
    Claim(
        "no interval on few positives", 10,
        ("The new model caught 9 of 10 and the old one 8 of 10, so the new one is better.",
         "Luck can easily make a difference of one case. Each interval is about 0.4 wide."),
        ("The new model caught 9 of 10 and the old one 8 of 10. That is too few cases to choose.",
         "Each interval is about 0.4 wide, so the caution is right."),
    ),
    Claim(
        "FPR taken for the false share of flags", 9,
        ("The false positive rate is 2%, so only 2% of the flags will be false.",
         "FPR is a share of the negatives. The false share of the flags can be far higher."),
        ("The false positive rate is 2%, so 10,000 negatives will raise about 200 flags.",
         "FPR is a share of the negatives, and 2% of 10,000 is 200."),
    ),
)  # fmt: skip
if len(CLAIMS) != CLAIM_COUNT:
    raise not_all_drawn("claims", CLAIM_COUNT)


def lines(f: Facts) -> list[str]:
    return [
        f"({letter}) {(CLAIMS[n].faulty if letter in f.faulty else CLAIMS[n].correct)[0]}"
        for letter, n in f.claims.items()
    ]


def memo_faults(f: Facts) -> Selection:
    def mistake(letter: str, claim: Claim) -> Mistake:
        if letter in f.faulty:
            name, said = claim.fault, f"has a fault. {claim.faulty[1]}"
        else:
            name, said = "a correct claim rejected", f"is correct. {claim.correct[1]}"
        return Mistake(name, letter, f"Line ({letter}) {said}", claim.lesson)

    return Selection(
        name="memo_faults",
        lesson=12,
        points=3,
        right=f.faulty,
        mistakes=[mistake(letter, CLAIMS[n]) for letter, n in f.claims.items()],
        why="Each of them seems reasonable at first, which is why a record needs an audit.",
    )
