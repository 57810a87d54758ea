#!/usr/bin/env python3
"""Compares a run's estimated distances with those of --distance-sources all.

Prints root mean square errors, as shares of the exact values, over all arms and replicates in the
last four fifths of the steps. Other arguments are passed to `linkloop run`.
"""

import argparse
import subprocess
import tempfile

import pandas as pd

COLUMNS = ["reciprocal_distance", "reachable_share", "mean_distance"]


def trace(linkloop: str, *options: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        command = [linkloop, "run", "--out", out, *options]
        subprocess.run(command, check=True, capture_output=True)
        rows = pd.read_csv(f"{out}/trace.csv")
    return rows[rows.step >= rows.step.max() / 5].set_index(["arm", "replicate", "step"])


def root_mean_square(errors: pd.Series) -> float:
    return float((errors**2).mean() ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--linkloop", default="build/release/linkloop")
    args, options = parser.parse_known_args()

    estimated = trace(args.linkloop, *options)
    # The control's exact values are the same in all replicates.
    alone = len(estimated.index.unique("arm")) == 1
    exact = trace(args.linkloop, *options, "--distance-sources=all", *["--replicates=1"] * alone)
    if alone:
        exact = exact.droplevel("replicate").reindex(estimated.index.droplevel("replicate"))
        exact.index = estimated.index

    for column in COLUMNS:
        print(f"{column}: {root_mean_square(estimated[column] / exact[column] - 1):.2%}")
    error = estimated.reciprocal_distance - exact.reciprocal_distance
    round_off = 1e-9 * exact.reciprocal_distance
    beyond = error.abs() > 2 * estimated.reciprocal_distance_se + round_off
    print(f"over two stated errors off: {beyond.mean():.1%}")
    for arm in error.index.unique("arm").drop("control"):
        share = (error.loc[arm] - error.loc["control"]) / exact.reciprocal_distance.loc["control"]
        print(f"effect of {arm}, as a share of the control's level: {root_mean_square(share):.2%}")


if __name__ == "__main__":
    main()
