"""The lessons, for whatever sends a learner back to one."""

# By number: each lesson's file name without .ipynb, and its title.
LESSONS = {
    1: ("01_ten_scores", "Ten scores"),
    2: ("02_ticket_inbox", "The ticket inbox"),
    3: ("03_fishing_net", "The fishing net"),
    4: ("04_f1_and_fbeta", "F1 and F-beta"),
    5: ("05_price_the_mistakes", "Price the mistakes"),
    6: ("06_roc_and_pr_curves", "ROC and PR curves"),
    7: ("07_four_queues", "Four queues"),
    8: ("08_variant_filter", "The variant filter"),
    9: ("09_base_rates", "Base rates, FPR and FDR"),
    10: ("10_choose_honestly", "Choose honestly"),
    11: ("11_scores_are_not_probabilities", "Scores are not probabilities"),
    12: ("12_evaluation_record", "The evaluation record"),
}
