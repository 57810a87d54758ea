"""Between a predictor written in Python and the engine."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from typing import Any

Predictor = Callable[..., Any]
"""A function of (graph, audience, ids), or a class whose instances are."""


class Scorer:
    """Serves one arm in one replicate, and turns what the predictor gives into compressed rows."""

    def __init__(self, predictor: Predictor, errors: list[BaseException]) -> None:
        import numpy as np

        self.predictor = predictor
        self.function: Any = None
        self.errors = errors
        self.ids = np.empty(0, dtype=object)

    def __call__(self, *request: Any) -> Iterator[tuple[Any, Any, Any]]:
        try:
            yield from self.score(*request)
        except GeneratorExit:
            raise
        except BaseException as error:
            self.errors.append(error)
            raise

    def score(
        self, ends: Any, targets: Any, audience: Any, new_ids: list[bytes], seed: int
    ) -> Iterator[tuple[Any, Any, Any]]:
        import numpy as np
        from scipy import sparse

        if self.function is None:
            self.function = self.predictor() if isinstance(self.predictor, type) else self.predictor
        named = np.array([name.decode(errors="backslashreplace") for name in new_ids], dtype=object)
        self.ids = np.concatenate([self.ids, named])
        self.ids.flags.writeable = False
        users, left = len(self.ids), len(audience)
        graph = sparse.csr_array((np.ones(len(targets)), targets, ends), shape=(users, users))
        asks_for_draws = "rng" in inspect.signature(self.function).parameters
        more = {"rng": np.random.default_rng(seed)} if asks_for_draws else {}
        answer = self.function(graph, audience, self.ids, **more)
        for batch in answer if isinstance(answer, Iterator) else [answer]:
            rows = compressed(batch, users)
            left -= len(rows[0]) - 1
            if left < 0:
                break
            yield rows
        if left != 0:
            raise ValueError(
                f"the predictor gave {len(audience) - left} rows for an audience of "
                f"{len(audience)}; give one for each user, in order"
            )


def compressed(batch: Any, users: int) -> tuple[Any, Any, Any]:
    import numpy as np
    from scipy import sparse

    if isinstance(batch, list):
        return of_candidates(batch, users)
    if getattr(batch, "ndim", None) != 2 or batch.shape[1] != users:
        shape = f" of shape {tuple(batch.shape)}" if hasattr(batch, "shape") else ""
        raise ValueError(
            f"the predictor gave {type(batch).__name__}{shape}; "
            f"give a matrix of scores with {users} columns, or a list with each user's candidates"
        )
    if sparse.issparse(batch):
        rows = batch.tocsr()
        rows.check_format(full_check=False)
        return rows.indptr, rows.indices, rows.data
    scores = np.ma.filled(np.ma.asarray(batch, dtype=np.float64), 0)
    return np.arange(len(scores) + 1) * users, np.empty(0, np.int32), scores


def of_candidates(lists: list[Any], users: int) -> tuple[Any, Any, Any]:
    """The candidate at rank r scores 1 / r."""
    import numpy as np

    ends, columns, scores = [0], [], []
    for candidates in lists:
        for rank, user in enumerate(dict.fromkeys(candidates), 1):
            if not isinstance(user, int | np.integer) or not 0 <= user < users:
                raise ValueError(
                    f"a candidate is {user!r}; give positions in ids, from 0 to {users - 1}"
                )
            columns.append(user)
            scores.append(1 / rank)
        ends.append(len(columns))
    return np.array(ends), np.array(columns, np.int32), np.array(scores)
