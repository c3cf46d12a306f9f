"""Linear discriminant analysis with shrinkage, which may have more features than clips."""

import numpy as np
from scipy.linalg import solve

from signreenactor.identity.style_filter import class_means

SHRINKAGE = 0.3


def fit_discriminant(
    features: np.ndarray, classes: np.ndarray, shrinkage: float = SHRINKAGE
) -> np.ndarray:
    """(features + 1, classes in sorted order): the scores' weights, then their bias."""
    means, residuals = class_means(features, classes)
    centre, sd = features.mean(0), residuals.std(0) + 1e-3 * features.std(0) + 1e-9
    means = ((means - centre) / sd).T
    weights = _ridge_solve(
        residuals / sd * np.sqrt((1 - shrinkage) / len(classes)), shrinkage, means
    )
    bias = -0.5 * (means * weights).sum(0) - centre / sd @ weights
    return np.vstack([weights / sd[:, None], bias])


def _ridge_solve(rows: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    """(rows' rows + ridge)^-1 right, through the smaller of the two Gram matrices."""
    count, width = rows.shape
    if width <= count:
        return solve(rows.T @ rows + ridge * np.eye(width), right, assume_a="pos")
    inner = solve(rows @ rows.T + ridge * np.eye(count), rows @ right, assume_a="pos")
    return (right - rows.T @ inner) / ridge


def cross_validated(
    trained_on: np.ndarray,
    tested_on: np.ndarray,
    classes: np.ndarray,
    folds: np.ndarray,
    shrinkage: float = SHRINKAGE,
) -> np.ndarray:
    """(clips,) whether each row of `tested_on` is classed rightly by the other folds' rows."""
    right = np.zeros(len(classes), bool)
    for fold in np.unique(folds):
        held = folds == fold
        weights = fit_discriminant(trained_on[~held], classes[~held], shrinkage)
        guesses = (tested_on[held] @ weights[:-1] + weights[-1]).argmax(1)
        right[held] = np.unique(classes[~held])[guesses] == classes[held]
    return right
