"""An Elman network, for the paper's comparison. scikit-learn has no recurrent one."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from firebayes.trainer.material.pnn import Floats, Indices

_DECAY = 1e-4


class Elman:
    """h_t = sigmoid(x_t W + h_(t-1) U + b), and a softmax of the last h.

    It takes windows of shape (examples, steps, inputs), oldest step first, and learns by
    backpropagation through time and L-BFGS.
    """

    def __init__(self, hidden: int, iterations: int) -> None:
        self.hidden = hidden
        self.iterations = iterations

    def fit(self, windows: Floats, labels: Indices) -> Self:
        self.classes_, indices = np.unique(labels, return_inverse=True)
        count = (windows.shape[2] + self.hidden + 1) * self.hidden
        count += (self.hidden + 1) * len(self.classes_)
        self.weights_ = minimize(
            self.loss,
            np.random.default_rng(0).normal(0, self.hidden**-0.5, count),
            (windows, np.eye(len(self.classes_))[indices]),
            method="L-BFGS-B",
            jac=True,
            options={"maxiter": self.iterations},
        ).x
        return self

    def predict(self, windows: Floats) -> Indices:
        _, last, _, output = self._forward(self.weights_, windows)
        return np.asarray(self.classes_[(last @ output).argmax(axis=1)])

    def loss(self, weights: Floats, windows: Floats, targets: Floats) -> tuple[float, Floats]:
        """The mean cross-entropy with weight decay, and its gradient."""
        inputs, last, inner, output = self._forward(weights, windows)
        logarithms = log_softmax(last @ output, axis=1)
        error = np.exp(logarithms) - targets
        inner_gradient = np.zeros_like(inner)
        state, back = last[:, : self.hidden], error @ output[: self.hidden].T
        for step in reversed(inputs):
            back = back * state * (1 - state)
            inner_gradient += step.T @ back
            state, back = step[:, : self.hidden], back @ inner[: self.hidden].T
        gradient = np.append(inner_gradient, last.T @ error) + _DECAY * weights
        loss = _DECAY / 2 * weights @ weights - (logarithms * targets).sum()
        return loss / len(windows), gradient / len(windows)

    def _forward(
        self, weights: Floats, windows: Floats
    ) -> tuple[list[Floats], Floats, Floats, Floats]:
        """Each step's [context, input, 1], the last [state, 1], and the two layers' weights."""
        inner, output = np.split(weights, [(windows.shape[2] + self.hidden + 1) * self.hidden])
        inner, output = inner.reshape(-1, self.hidden), output.reshape(self.hidden + 1, -1)
        ones = np.ones((len(windows), 1))
        state = np.zeros((len(windows), self.hidden))
        inputs = []
        for step in windows.transpose(1, 0, 2):
            inputs.append(np.hstack([state, step, ones]))
            state = expit(inputs[-1] @ inner)
        return inputs, np.hstack([state, ones]), inner, output
