"""PyTorch: a network that is trained by a loop of the student's own.

A batch whose loss is propagated back is training. Every other batch is a prediction, and those of one
loop are joined. Both are reported as the cell ends, when the number of epochs is known.
"""

import sys
from collections import deque
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from .. import kit, summaries
from ..kit import Call, Notes, record, watch
from ..patching import intercept
from ..randomness import GlobalGenerator
from ..watching import safely
from .batches import MOST_EPOCHS, Batch, Epoch, as_classes, as_numpy, as_scores, joined, rows_of
from .estimators import connection_weights

_LOSSES = (
    "cross_entropy nll_loss binary_cross_entropy binary_cross_entropy_with_logits mse_loss l1_loss "
    "smooth_l1_loss huber_loss"
)
_OF_CLASSES = ("entropy", "nll", "bce", "margin")
MOST_PASSES = 40  # the latest in a cell; a loop may score the test rows after every epoch
MOST_WAITING = 4  # batches whose loss may yet be propagated


@dataclass
class _Network:
    module: Any
    epoch: Epoch = field(default_factory=Epoch)
    loss: str = ""
    passes: deque[list[Batch]] = field(default_factory=lambda: deque(maxlen=MOST_PASSES))
    was_trained: bool = False  # in this cell


class _Training:
    def __init__(self, generator: GlobalGenerator) -> None:
        self.generator = generator
        self.networks: dict[int, _Network] = {}  # those used in this cell
        self.waiting: list[tuple[_Network, Batch]] = []
        self.loaded: Any = None  # what a loader gave last
        self.loop = 0  # rises whenever a loader starts again, or the weights change
        self.rate: float | None = None
        self.is_hooked = False
        self.epochs = Notes()  # by module, so that training may go on in a later cell

    def called(self, call: Call) -> None:
        module = call[0]
        if type(module).__name__.endswith("Loss"):
            self.scored(type(module).__name__, call.args[2:3], call.result)
        elif _is_own_network(module) and len(call.args) > 1 and _are_tensors(call.args[1], call.result):
            self._hook()
            network = self.networks.setdefault(
                id(module), _Network(module, self.epochs.get(module) or Epoch())
            )
            place = self.loop, id(call.caller), call.caller and call.caller.f_lineno
            x, output = call.args[1], call.result
            batch = Batch(*rows_of(x), as_numpy(output), self._labels(x), place, output.requires_grad)
            self.waiting.append((network, batch))
            self._predicted(len(self.waiting) - MOST_WAITING)

    def scored(self, name: str, targets: Any, loss: Any) -> None:
        if self.waiting and targets and _are_tensors(*targets):
            network, batch = self.waiting[-1]
            if len(targets[0]) == len(batch.output):
                network.loss, batch.truth, batch.loss = name.lower(), as_numpy(targets[0]), id(loss)

    def propagated(self, call: Call) -> None:
        options = [at for at, (_, batch) in enumerate(self.waiting) if batch.has_gradient]
        if options:
            own = [at for at in options if self.waiting[at][1].loss == id(call[0])]
            network, batch = self.waiting.pop((own or options)[-1])
            network.epoch.add(batch)
            network.was_trained = True
        self._predicted(len(self.waiting))
        self.loop += 1

    def started(self, _: Call) -> None:
        self.loop += 1

    def yielded(self, call: Call) -> None:
        self.loaded = call.result

    def optimised(self, call: Call) -> None:
        self.rate = call[0].defaults.get("lr")

    def _labels(self, x: Any) -> Any:
        loaded, self.loaded = self.loaded, None
        is_pair = isinstance(loaded, list | tuple) and len(loaded) == 2 and _are_tensors(*loaded)
        return as_numpy(loaded[1]) if is_pair and len(loaded[1]) == len(x) else None

    def _predicted(self, count: int) -> None:
        """The oldest batches that waited were not for training."""
        for _ in range(count):
            network, batch = self.waiting.pop(0)
            if network.passes and network.passes[-1][-1].place == batch.place:
                network.passes[-1].append(batch)
            else:
                network.passes.append([batch])

    def _hook(self) -> None:
        if not self.is_hooked:
            self.is_hooked = True
            events = sys.modules["IPython"].get_ipython().events
            events.register("post_execute", lambda: safely("models", self._report))

    def _report(self) -> None:
        self.generator.settle()
        self._predicted(len(self.waiting))
        networks, self.networks = self.networks, {}
        for network in networks.values():
            if network.was_trained:
                self.epochs[network.module] = network.epoch
                _report_fit(network, self.rate)
            for batches in network.passes:
                _report_pass(network.module, batches)


def install() -> None:
    kit.when_imported("torch", _patch)


def _patch(torch: ModuleType) -> None:
    torch.default_generator.manual_seed(0)  # so that unseeded work is graded the same each time
    generator = GlobalGenerator("torch", lambda: torch.get_rng_state().numpy().tobytes())
    generator.moved()
    intercept(torch, "manual_seed", generator.around_seed)
    training = _Training(generator)
    watch(torch.nn.Module, "__call__", training.called, direct=True)
    watch(
        torch.nn.functional,
        _LOSSES,
        lambda call: training.scored(call.name, [call[1]], call.result),
        direct=True,
    )
    watch(torch.Tensor, "backward", training.propagated, direct=True)
    watch(torch.optim.Optimizer, "__init__", training.optimised)
    watch(torch.utils.data.DataLoader, "__iter__", training.started)
    watch(torch.utils.data.dataloader._BaseDataLoaderIter, "__next__", training.yielded)


def _are_tensors(*values: Any) -> bool:
    return all(isinstance(value, sys.modules["torch"].Tensor) and value.ndim > 0 for value in values)


def _is_own_network(module: Any) -> bool:
    """Keras builds on the same class, and has its own adapter."""
    is_keras = any(cls.__module__.startswith("keras") for cls in type(module).__mro__)
    return not is_keras and next(module.parameters(), None) is not None


def _report_fit(network: _Network, rate: float | None) -> None:
    x, _, y = joined(network.epoch.batches)
    if y is None:
        record.gap("models", "a network's targets were not seen")
    is_labelled = y is not None and y.dtype.kind in "iub"
    classifies = any(word in network.loss for word in _OF_CLASSES) if network.loss else is_labelled
    parts = list(network.module.modules())
    dense = [part for part in parts if type(part).__name__ == "Linear"]
    hidden = {"layers": len(dense) - 1, "neurons": dense[0].out_features} if len(dense) > 1 else {}
    weights = [as_numpy(layer.weight).T for layer in dense]
    convolutions = sum(type(part).__name__.startswith("Conv") for part in parts)
    kit.fit(
        network.module,
        "network",
        "classification" if classifies else "regression",
        x,
        as_classes(y) if classifies else y,
        settings={"iterations": network.epoch.count, "rate": rate, **hidden},
        parameters={"convolutions": convolutions, "batch_size": len(network.epoch.batches[0].output)},
        importance=connection_weights(weights) if hidden and not convolutions else None,
    )
    metric = "accuracy" if classifies else "mse"
    scores = list(enumerate(network.epoch.running_scores(classifies), 1))[-MOST_EPOCHS:]
    reported = (summaries.values(f"epoch {number}", "train", **{metric: score}) for number, score in scores)
    summaries.summary(network.module, [value for each in reported for value in each])


def _report_pass(module: Any, batches: list[Batch]) -> None:
    if note := kit.fits.get(module):
        x, output, truth = joined(batches)
        classifies = note.task == "classification"
        output = as_scores(output) if classifies else np.squeeze(output)
        kit.predict(module, x, output, "score" if classifies else "value")
        if truth is not None:
            kit.metric("loss", as_classes(truth) if classifies else truth, output)
