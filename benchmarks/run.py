"""Time ours and the peers in turn, through the public `fit` and `predict`.

pip install -e ".[benchmark]"
python benchmarks/run.py [--kinds forest tree] [--inputs sonar] [--threads 1]
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

import inputs
import numpy as np
import peers
from sklearn.metrics import accuracy_score, r2_score
from threadpoolctl import threadpool_limits
from timing import print_header, print_row, seconds

from ensemble_lib.course.workspace import compile_library


def measure(kind: str, model: Any, data: inputs.Input) -> Iterator[tuple[str, float]]:
    yield "fit", seconds(lambda: model.fit(data.X, data.y))
    if kind == "forest":
        rows = {"one row": data.X_test[:1], "test set": data.X_test}
        if data.X.shape[1] == 2:
            axes = np.linspace(data.X.min(axis=0), data.X.max(axis=0), 300).T
            rows["grid"] = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])
        for name, X in rows.items():
            yield f"predict {name}", seconds(lambda X=X: model.predict(X), 0.2)
    if kind == "adaboost":
        yield "staged predict", seconds(lambda: list(model.staged_predict(data.X_test)), 0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", default=peers.KINDS, choices=peers.KINDS)
    parser.add_argument("--inputs", nargs="+", default=list(inputs.SOURCES), choices=inputs.SOURCES)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    small = inputs.load("sonar")
    compile_library()  # compiling and loading are not part of any time below
    for kind in options.kinds:
        for model in peers.contestants(kind, small, 1).values():
            model.fit(small.X, small.y)
            model.predict(small.X)
    ratios: dict[tuple[str, int, str], dict[str, float]] = defaultdict(dict)
    fits: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    print_header("Input", "Model", "Threads", "Who", "Test score", "Milliseconds (times ours)")
    for name in options.inputs:
        data = inputs.load(name)
        for kind, threads in ((k, t) for k in options.kinds for t in options.threads):
            ours: dict[str, float] = {}
            for who, model in peers.contestants(kind, data, threads).items():
                with threadpool_limits(threads):
                    times = dict(measure(kind, model, data))
                    score = (r2_score if data.regression else accuracy_score)(
                        data.y_test, model.predict(data.X_test)
                    )
                ours = ours or times
                fits[kind, name][threads] = ours["fit"]
                for work in times if who != "ours" else ():
                    ratios[f"{kind}: {work}", threads, who][name] = times[work] / ours[work]
                shown = ", ".join(
                    f"{w} {1000 * t:.3g} ({t / ours[w]:.1f})" for w, t in times.items()
                )
                print_row([name, kind, threads, who, f"{score:.3f}", shown])
    print_header("Work", "Threads", "Peer", "**Mean**", *options.inputs)
    for key, by_input in sorted(ratios.items(), key=lambda item: item[0][:2]):
        each = (f"{by_input[name]:.1f}" if name in by_input else "" for name in options.inputs)
        print_row([*key, f"**{geometric_mean(by_input.values()):.1f}**", *each])
    print_header("Fits of over a second", "Two threads against one")
    for key, by_threads in fits.items():
        if by_threads.get(1, 0) > 1 and 2 in by_threads:
            print_row([", ".join(key), f"{by_threads[1] / by_threads[2]:.2f}"])


if __name__ == "__main__":
    main()
