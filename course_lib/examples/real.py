"""Real data, bundled here or with scikit-learn. docs/data.md has the credits and licences."""

import gzip
from functools import partial
from pathlib import Path

import numpy as np

from course_lib.validation.inputs import Array, Flags


def caravan() -> tuple[Array, Flags]:
    """Real: 85 features of 5,822 customers, and whether each holds caravan insurance.

    From the CoIL Challenge 2000, by Peter van der Putten and Maarten van Someren (CC BY 4.0).

    >>> features, holder = caravan()
    >>> features.shape, int(holder.sum())
    ((5822, 85), 348)
    """
    path = Path(__file__).parent / "data" / "caravan.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        cells = np.loadtxt(file, dtype=str, delimiter=",", skiprows=1)
    return cells[:, :-1].astype(int), cells[:, -1] == "Yes"


def caravan_models() -> tuple[Flags, dict[str, Array]]:
    """Real: who holds caravan insurance, and three models' probabilities that they do.

    Each customer is scored by a model trained on other folds. Customers with identical features
    share a fold, so no model is tested on a row that it has seen.

    >>> holder, scores = caravan_models()
    >>> list(scores)
    ['logistic', 'naive Bayes', 'rebalanced']
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import BernoulliNB
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils.class_weight import compute_sample_weight

    features, holder = caravan()
    distinct, group = np.unique(features, axis=0, return_inverse=True)
    fold = np.random.default_rng(0).permutation(len(distinct))[group.ravel()] % 5
    scores = {name: np.zeros(len(holder)) for name in ("logistic", "naive Bayes", "rebalanced")}
    for number in range(5):
        held_out = fold == number
        scaled = StandardScaler().fit(features[~held_out]).transform(features)
        x, y = scaled[~held_out], holder[~held_out]
        # A small weight on each case makes the penalty on big coefficients strong. The argument for
        # that has a different name in different versions of scikit-learn.
        weights = np.full(len(y), 0.01)
        logistic = partial(LogisticRegression, solver="newton-cholesky", tol=1e-8)
        models = {
            "logistic": logistic().fit(x, y, weights),
            "naive Bayes": BernoulliNB().fit(x, y),
            "rebalanced": logistic().fit(x, y, weights * compute_sample_weight("balanced", y)),
        }
        for name, model in models.items():
            scores[name][held_out] = model.predict_proba(scaled[held_out])[:, 1]
    return holder, scores


def breast_cancer() -> tuple[Flags, Array]:
    """Real: whether each of 569 breast lumps was malignant, and the mean radius of its nuclei.

    From the Wisconsin Diagnostic Breast Cancer set, by William Wolberg, Olvi Mangasarian and
    Nick Street (CC BY 4.0), as bundled with scikit-learn.

    >>> malignant, radius = breast_cancer()
    >>> int(malignant.sum()), len(radius)
    (212, 569)
    """
    from sklearn.datasets import load_breast_cancer

    features, target = load_breast_cancer(return_X_y=True)
    return target == 0, features[:, 0]  # scikit-learn codes malignant as 0
