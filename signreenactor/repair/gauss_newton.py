"""The damped Gauss-Newton steps that pose a hand, as a kernel."""

import numpy as np

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.motion.hand import BONE_LENGTHS, FIRST_MOVED, HIGHEST, LOWEST, REST, finger_chain

# The unknowns: 35 angles, then the whole hand's. That order keeps elimination sparse.
SHIFT, TURN, SCALE, UNKNOWNS = 35, 38, 41, 42
WIDTH = 48  # of a row of equations, which ends in their right side and some padding
DAMPING, LONGEST_STEP = 6.0, 0.6  # the second in radians
AT_LIMIT = 1e7  # the stiffness of a joint that is pressed against its limit

_finger_chain = kernel_part(finger_chain)


@kernel
def descend(
    angles: np.ndarray,
    rotation: np.ndarray,
    placing: np.ndarray,
    points: np.ndarray,
    point_weights: np.ndarray,
    likely_angles: np.ndarray,
    stiffness: np.ndarray,
    steps: int,
) -> None:
    """Changes the first three, frame by frame. Lengths are in each frame's expected palm length.

    placing    (frames, 4) the wrist, and the log of the scale
    stiffness  (UNKNOWNS,) toward `likely_angles`, and a scale of 1
    """
    equations, row = np.empty((UNKNOWNS, WIDTH)), np.empty(WIDTH)
    chain, axes, waves = np.empty((5, 3)), np.empty((7, 3)), np.empty((2, 7))
    for frame in range(len(angles)):
        own, turn, place = angles[frame], rotation[frame], placing[frame]
        for _ in range(steps):
            equations[:] = 0
            scale = np.exp(place[3])
            for finger in range(5):
                for joint in range(7):
                    angle = own[finger, joint]
                    waves[0, joint], waves[1, joint] = np.cos(angle), np.sin(angle)
                for k in range(3):
                    basis = turn[0, k], turn[1, k], turn[2, k]
                    places, hinges = _finger_chain(
                        basis, REST[finger], BONE_LENGTHS[finger], waves[0], waves[1]
                    )
                    chain[0, k] = 0
                    for n in range(4):
                        chain[n + 1, k] = scale * places[n]
                    for joint in range(7):
                        axes[joint, k] = hinges[joint]
                for n in range(finger > 0, 5):  # the wrist counts once
                    point = 4 * finger + n
                    for k in range(3):
                        _derivatives(row, chain, axes, finger, n, k)
                        row[UNKNOWNS] = points[frame, point, k] - place[k] - chain[n, k]
                        for unknown in range(UNKNOWNS):
                            if row[unknown] != 0:
                                weighted = row[unknown] * point_weights[point, k]
                                for column in range(WIDTH):
                                    equations[unknown, column] += weighted * row[column]
            equations[SCALE, UNKNOWNS] -= stiffness[SCALE] * place[3]
            for unknown in range(UNKNOWNS):
                equations[unknown, unknown] += stiffness[unknown] + DAMPING
            for unknown in range(SHIFT):
                at = divmod(unknown, 7)
                strain = likely_angles[frame][at] - own[at]
                equations[unknown, UNKNOWNS] += stiffness[unknown] * strain
                rises = equations[unknown, UNKNOWNS] > 0
                if own[at] >= HIGHEST[at] if rises else own[at] <= LOWEST[at]:
                    equations[unknown, unknown] += AT_LIMIT
            _solve(equations, row)
            _apply(row, own, turn, place)


@kernel_part
def _derivatives(
    row: np.ndarray, chain: np.ndarray, axes: np.ndarray, finger: int, n: int, k: int
) -> None:
    """Of coordinate `k` of point `n` of a chain that starts at the wrist."""
    i, j = (k + 1) % 3, (k + 2) % 3
    row[:] = 0
    row[SHIFT + k], row[SCALE] = 1, chain[n, k]
    row[TURN + i], row[TURN + j] = chain[n, j], -chain[n, i]
    for joint in range(7):
        pivot = FIRST_MOVED[joint]
        if n > pivot:
            lever_i, lever_j = chain[n, i] - chain[pivot, i], chain[n, j] - chain[pivot, j]
            row[7 * finger + joint] = axes[joint, i] * lever_j - axes[joint, j] * lever_i


@kernel_part
def _solve(equations: np.ndarray, change: np.ndarray) -> None:
    """Gaussian elimination that skips the zeros: no finger depends on another."""
    for pivot in range(UNKNOWNS):
        for other in range(pivot + 1, UNKNOWNS):
            if equations[pivot, other] != 0:
                factor = equations[pivot, other] / equations[pivot, pivot]
                for column in range(WIDTH):
                    equations[other, column] -= factor * equations[pivot, column]
    for pivot in range(UNKNOWNS - 1, -1, -1):
        rest = equations[pivot, UNKNOWNS]
        for other in range(pivot + 1, UNKNOWNS):
            rest -= equations[pivot, other] * change[other]
        change[pivot] = rest / equations[pivot, pivot]


@kernel_part
def _apply(change: np.ndarray, angles: np.ndarray, turn: np.ndarray, place: np.ndarray) -> None:
    longest = LONGEST_STEP
    for unknown in range(UNKNOWNS):
        if not SHIFT <= unknown < TURN:
            longest = max(longest, abs(change[unknown]))
    for unknown in range(UNKNOWNS):
        change[unknown] *= LONGEST_STEP / longest
    for unknown in range(SHIFT):
        at = divmod(unknown, 7)
        angles[at] = min(max(angles[at] + change[unknown], LOWEST[at]), HIGHEST[at])
    place[3] += change[SCALE]
    x, y, z = change[TURN], change[TURN + 1], change[TURN + 2]
    angle = np.sqrt(x * x + y * y + z * z) + 1e-12
    x, y, z, cos, sin = x / angle, y / angle, z / angle, np.cos(angle), np.sin(angle)
    for k in range(3):  # Rodrigues' formula, for each of the hand's axes
        place[k] += change[SHIFT + k]
        a, b, c = turn[k, 0], turn[k, 1], turn[k, 2]
        along = (1 - cos) * (x * a + y * b + z * c)
        turn[k, 0] = cos * a + sin * (y * c - z * b) + along * x
        turn[k, 1] = cos * b + sin * (z * a - x * c) + along * y
        turn[k, 2] = cos * c + sin * (x * b - y * a) + along * z
