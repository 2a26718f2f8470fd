"""Networks in PyTorch and Keras, which a course installs if it needs them."""

import importlib.util

import pytest

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")

CHECKS = """fit: {model: network, iterations: 3, parameters: {convolutions: {at_least: 1}}}
split: {train: 75%}
show: {metrics: accuracy, rows: test}
true_metrics: true"""

IMAGES = """
import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
X, y = load_digits(return_X_y=True)
X = (X[:400].reshape(-1, 1, 8, 8).repeat(3, 2).repeat(3, 3) / 16).astype("float32")
X_train, X_test, y_train, y_test = train_test_split(X, y[:400], random_state=0)

"""
LOOP = """import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
torch.manual_seed(0)
train = DataLoader(TensorDataset(torch.tensor(X_train), torch.tensor(y_train)), 32, shuffle=True)
test = DataLoader(TensorDataset(torch.tensor(X_test), torch.tensor(y_test)), 32)
net = nn.Sequential(nn.Conv2d(1, 4, 3, 3), nn.ReLU(), nn.Flatten(), nn.Linear(256, 10))
optimiser = torch.optim.Adam(net.parameters(), 0.01)
for epoch in range(3):
    right = 0
    for images, labels in train:
        optimiser.zero_grad()
        scores = net(images)
        loss = nn.CrossEntropyLoss()(scores, labels)
        loss.backward()
        optimiser.step()
        right += (scores.argmax(1) == labels).sum().item()
    print(f"Epoch {epoch + 1}, loss {loss.item():.4f}, train accuracy {right / 300:.4f}")

right = rows = 0
for images, labels in test:
    right, rows = right + (net(images).argmax(1) == labels).sum().item(), rows + len(labels)
print(f"Test accuracy: {right / rows:.4f}")
"""


def test_a_loop_over_images_passes(grade_by):
    verdict = grade_by(CHECKS, IMAGES + LOOP)
    assert (verdict.unpassed, verdict.remarks) == ({}, set())


def test_a_score_of_the_training_rows_is_no_test_score(grade_by):
    assert (
        "train_test_overlap" in grade_by(CHECKS, IMAGES + LOOP, ("labels in test", "labels in train")).faults
    )


def test_a_regression_in_one_batch(grade_by):
    code = """import torch
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split
parts = train_test_split(*load_diabetes(return_X_y=True), random_state=0)
X_train, X_test, y_train, y_test = (torch.tensor(part).float() for part in parts)
net = torch.nn.Sequential(torch.nn.Linear(10, 8), torch.nn.ReLU(), torch.nn.Linear(8, 1))
optimiser = torch.optim.Adam(net.parameters(), 0.5)
for epoch in range(50):
    optimiser.zero_grad()
    torch.nn.functional.mse_loss(net(X_train).squeeze(), y_train).backward()
    optimiser.step()
print("Test MSE", ((net(X_test).squeeze() - y_test) ** 2).mean().item())"""
    checks = "fit: {model: network, neurons: 8, iterations: 50, rate: 0.5}\nshow: {metrics: mse, rows: test}"
    verdict = grade_by(checks, code)
    assert (verdict.unpassed, "not_reproducible" in verdict.remarks) == ({}, True)


@pytest.mark.skipif(not importlib.util.find_spec("keras"), reason="Keras is not installed")
def test_keras_on_images(grade_by):
    code = """import os
os.environ["KERAS_BACKEND"] = "torch"
import keras
from keras import layers
keras.utils.set_random_seed(0)
X_train, X_test = X_train.transpose(0, 2, 3, 1), X_test.transpose(0, 2, 3, 1)
net = keras.Sequential([layers.Conv2D(4, 3, 3), layers.Flatten(), layers.Dense(10, "softmax")])
net.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy", metrics=["accuracy"])
net.fit(X_train, y_train, epochs=3, validation_data=(X_test, y_test), verbose=2)
print("Test accuracy", net.evaluate(X_test, y_test, verbose=0)[1])"""
    assert grade_by(CHECKS, IMAGES + code).unpassed == {}
