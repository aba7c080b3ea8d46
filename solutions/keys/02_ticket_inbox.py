"""Lesson 02: one cell over two totals, and what accuracy hides when positives are rare."""

import course_lib as cl
from course_lib.practice import Function, Mistake, Number, Numbers, Open, quiz

from .shared import any_scores, described

EXERCISES = (
    Numbers(
        name="dose_cells",
        right={"tp": 150, "fp": 650, "fn": 50, "tn": 24_150},
        why="Three totals and one cell were enough to fix the other three.",
        mistakes=(
            Mistake("all flags counted as false", {"fp": 800, "tn": ...},
                    "{fp} is every alert, the 150 good ones included. The false alarms are what "
                    "is left when you take those out."),
            Mistake("all positives counted as missed", {"fn": 200, "tn": ...},
                    "{fn} is every dangerous dose, but the checker caught 150 of them. The misses "
                    "are the rest."),
            Mistake("FP and FN swapped", {"fp": 50, "fn": 650},
                    "You have {fn} misses, but there were only 200 dangerous doses to miss. FP "
                    "and FN have changed places: a false positive is a needless alert.", lesson=1),
            Mistake("the wrong positive class", {"tp": 24_150, "fp": 50, "fn": 650, "tn": 150},
                    "You took the safe prescriptions as the positive class. Positive names what "
                    "the checker is looking for, and that is a dangerous dose.", lesson=1),
            Mistake("all negatives counted as TN", {"tn": 24_800},
                    "{tn} is every safe prescription, but some of those set off an alert. TN is "
                    "the safe ones that were left alone."),
            Mistake("all unflagged counted as TN", {"tn": 24_200},
                    "{tn} is every prescription with no alert, but the misses are hiding among "
                    "those. Take them out."),
        ),
        otherwise="Your cells add up to {total}, and there are 25,000 prescriptions. TP + FP must "
        "be the 800 alerts, and TP + FN the 200 dangerous doses.",
        hints=(
            "Draw the two-by-two table with its totals around the edge. One cell is given.",
            "The alerts are TP + FP, and the dangerous doses are TP + FN.",
            "FP is 800 - 150 and FN is 200 - 150. TN is whatever is left of the 25,000.",
        ),
    ),
    Numbers(
        name="dose_shares",
        right={"precision": 150 / 800, "recall": 150 / 200},
        why="The same 150, over two totals. Patients get a checker that stops three dangerous "
        "doses in four. Pharmacists get one that is wrong four times in five.",
        mistakes=(
            Mistake("precision and recall swapped", {"precision": 150 / 200, "recall": 150 / 800},
                    "These are the right numbers under each other's names. Precision is a share "
                    "of the alerts, and recall is a share of the dangerous doses."),
            Mistake("recall for precision", {"precision": 150 / 200},
                    "Your precision of {precision} is 150 out of the 200 dangerous doses, and "
                    "that is recall. Precision is a share of the alerts."),
            Mistake("precision for recall", {"recall": 150 / 800},
                    "Your recall of {recall} is 150 out of the 800 alerts, and that is precision. "
                    "Recall is a share of the dangerous doses."),
            Mistake("TP left out of the total", {"precision": 150 / 650, "recall": ...},
                    "{precision} is 150 over 650: good alerts for each bad one. A share has the "
                    "whole underneath, and the whole includes the 150."),
            Mistake("accuracy for precision", {"precision": 24_300 / 25_000},
                    "{precision} is the accuracy, which is mostly made of safe prescriptions that "
                    "were left alone. Precision looks at the alerts and nothing else."),
        ),
        otherwise="Both have the 150 catches on top. One divides by the alerts, and the other by "
        "the dangerous doses.",
        hints=(
            "Both fractions have the same number on top.",
            "Precision is what a pharmacist feels: of my alerts, how many were real?",
            "Divide 150 by the alerts for precision, and by the dangerous doses for recall.",
        ),
    ),
    Number(
        name="unplugged_accuracy",
        right=24_800 / 25_000,
        counts={"the safe prescriptions": 24_800, "the safe ones with no alert": 24_150,
                "the prescriptions with no alert": 24_200, "the catches": 150, "the misses": 50,
                "the dangerous doses": 200, "all the prescriptions": 25_000},
        why="Unplugging the checker raises accuracy from 0.972 to 0.992, and lets 150 more "
        "dangerous doses through every month.",
        mistakes=(
            Mistake("the model for the baseline", 24_300 / 25_000,
                    "{got} is the accuracy with the checker running. Unplugged, it raises no "
                    "alerts, so there are no false alarms either."),
            Mistake("recall for accuracy", 0,
                    "It catches nothing, so its recall is 0. But accuracy also gives credit for "
                    "every safe prescription that is left alone."),
            Mistake("old false alarms kept", 24_150 / 25_000,
                    "{got} counts only the 24,150 that the running checker left alone. Unplugged, "
                    "it also stops bothering you about the other 650 safe ones."),
            Mistake("misses forgotten", 1,
                    "With no alerts there are no false alarms, but there are still mistakes. What "
                    "happens to the 200 dangerous doses?"),
            Mistake("old misses forgotten", 24_850 / 25_000,
                    "{got} counts only the 150 doses that the checker used to catch as mistakes. "
                    "The 50 that it missed anyway are still missed."),
            Mistake("old catches kept", 24_950 / 25_000,
                    "{got} has only 50 misses. Unplugged, it no longer catches the other 150."),
        ),
        otherwise="With no alerts at all, which prescriptions are handled correctly?",
        hints=(
            "Fill in the four cells for a checker that never raises an alert.",
            "TP and FP are both 0. Every dangerous dose is a miss, and every safe one is a TN.",
            "Divide the number of safe prescriptions by 25,000.",
        ),
    ),
    Number(
        name="wasted_hours",
        right=65,
        why="That is nearly two working weeks a month. Whether it is too much depends on what "
        "the 150 catches are worth, which is lesson 05's question.",
        mistakes=(
            Mistake("minutes for hours", 3_900, "{got} is the minutes. The question asks for "
                    "hours."),
            Mistake("all flags counted as false", 80,
                    "{got} hours covers all 800 alerts. The 150 that stopped a dangerous dose "
                    "were time well spent."),
            Mistake("misses counted as work", 70,
                    "{got} hours covers 700 mistakes, misses included. A miss takes no phone "
                    "call: nobody knows that it happened."),
        ),
        otherwise="Count the false alarms, give each six minutes, and turn that into hours.",
        hints=(
            "Which of the four cells is a wasted phone call?",
            "There are 650 false alarms, at six minutes each.",
            "Multiply, then divide by 60.",
        ),
    ),
    Function(
        name="my_baseline",
        right=lambda actual: max(actual.mean(), 1 - actual.mean()),
        inputs=[([True, True, True, False],), ([False] * 5,), ([True] * 6,),
                *((actual,) for actual, _ in any_scores()[2:])],
        why="Put this number beside every accuracy that you report.",
        mistakes=(
            Mistake("negatives assumed commoner", lambda actual: 1 - actual.mean(),
                    "You returned {got}, the accuracy of always saying no. Below, most cases are "
                    "positive, so always saying yes does better."),
            Mistake("prevalence for the baseline", lambda actual: actual.mean(),
                    "You returned {got}, the share of positives, which is the accuracy of always "
                    "saying yes. Below, always saying no does better."),
            Mistake("a coin for the baseline", lambda actual: 0.5,
                    "A coin gets 0.5, but a lazy model can beat a coin: it names the commoner "
                    "class every time."),
            Mistake("a count for a share", lambda actual: max(actual.sum(), (~actual).sum()),
                    "{got} is how many cases it gets right. Accuracy is a share, so divide by the "
                    "number of cases."),
        ),
        otherwise="There are two lazy models, always yes and always no. Score both.",
        hints=(
            "There are only two such models. What accuracy does each get?",
            "`actual.mean()` is the share of positives, and so the accuracy of always saying yes.",
            "Return the larger of that share and one minus it.",
        ),
    ),
    Open(
        name="flattering_checker",
        right={"tp": 10, "fp": 0, "fn": 190, "tn": 24_800},
        measure=lambda cells: described(cl.Confusion(**cells)),
        why="Accuracy {accuracy} and precision {precision}, and {fn} of the 200 dangerous doses "
        "reach a patient. When a brochure leaves a number out, ask for that one.",
        mistakes=(
            Mistake("the truth changed", {"tp": 10, "fp": 0, "fn": 90, "tn": 24_900},
                    "Your month has {positives} dangerous doses (TP + FN) and {negatives} safe "
                    "ones (FP + TN). Keep the real month: 200 and 24,800.",
                    when=lambda m: (m.positives, m.negatives) != (200, 24_800)),
            Mistake("0/0 taken as perfect", {"tp": 0, "fp": 0, "fn": 200, "tn": 24_800},
                    "With no alerts at all, precision is 0 out of 0. That is undefined, so the "
                    "brochure could not print it. Let the checker raise a few.",
                    when=lambda m: m.flagged == 0),
            Mistake("precision too low", {"tp": 10, "fp": 10, "fn": 190, "tn": 24_790},
                    "{tp} of your {flagged} alerts are real, a precision of {precision}. The "
                    "brochure says 0.95. Raise an alert only when you are sure.",
                    when=lambda m: m.precision < 0.95),
            Mistake("recall too high", {"tp": 150, "fp": 0, "fn": 50, "tn": 24_800},
                    "Yours catches {tp} of the 200, a recall of {recall}. That is too useful! The "
                    "same two claims hold with 20 catches or fewer.",
                    when=lambda m: m.tp > 20),
        ),
        hints=(
            "Doing nothing already has accuracy 0.992. What is the least you could add?",
            "Precision only judges the alerts that you choose to raise.",
            "Catch a handful of the most obvious doses, with no false alarms at all.",
        ),
    ),
    quiz(
        "quiz_precision_leads", right="b",
        a=("Picking scans for a radiologist to look at again",
           "A second look is cheap and a missed tumour is not, so recall matters more in a first "
           "screening.", "precision where recall leads"),
        b=("Closing sellers' shops for fraud, with no review",
           "A false alarm closes an honest seller's shop, and no person looks first. So a flag "
           "has to be right, and that is precision."),
        c=("Choosing bags to search by hand at an airport",
           "A needless search takes a minute, and a missed knife gets on the plane. Recall matters "
           "more.",
           "precision where recall leads"),
        d=("Listing emails that may matter in a court case",
           "A lawyer can skim past an irrelevant email, but cannot read one that was never listed. "
           "Recall matters more.", "precision where recall leads"),
    ),
    quiz(
        "quiz_no_flags", right="d",
        a=("1, as it raised no false alarms",
           "It raised no false alarms, but no true ones either. A plot may put that point at 1 for "
           "tidiness, but nothing was measured.", "0/0 taken as perfect"),
        b=("0, as it made no catches at all",
           "scikit-learn prints 0 here, with a warning. But 0 would mean that its flags were all "
           "wrong, and there were none.", "0/0 taken as zero"),
        c=("0.02, the share that is faulty",
           "0.02 is the precision of flagging everything.", "prevalence for precision"),
        d=("Undefined, as it has no flags",
           "Precision is a share of the flags, and there are none: 0 out of 0. Recall is defined, "
           "and it is 0."),
    ),
    quiz(
        "quiz_accuracy_fits", right="a",
        a=("Left or right shoe: half are each, and both mistakes cost the same",
           "When the two mistakes cost the same, counting them ranks models just as the bill does, "
           "however rare a class is. And with half of each, the score to beat is simply 0.5."),
        b=("Cracked or good weld: one in a thousand is cracked, and may fail",
           "Passing every weld scores 0.999 and finds no cracks.", "accuracy with a rare class"),
        c=("Deadly or edible mushroom: half are each, and people eat them",
           "The classes are balanced, but accuracy counts a poisoning and a wasted mushroom as one "
           "mistake each.", "accuracy with unequal costs"),
        d=("False or honest claim: 1% are false, and there are millions to test",
           "More rows make the number steadier, not more useful. Approving every claim still "
           "scores 0.99, so accuracy needs that baseline beside it.", "accuracy with a rare class"),
    ),
)  # fmt: skip
