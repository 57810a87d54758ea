from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from numpy.typing import NDArray

version: str

class Error(ValueError): ...

class StoredTrace(TypedDict):
    study: bytes
    folder: bytes
    arms: list[bytes]
    replicates: int
    times: list[int]
    columns: list[tuple[bytes, bool]]
    values: bytes

def call(
    program: Sequence[bytes],
    arguments: Sequence[bytes],
    say: Callable[[bytes], object],
    predictors: Sequence[tuple[str, Callable[[], object], bool]],
    /,
) -> bytes: ...
def main(program: Sequence[bytes], arguments: Sequence[bytes], /) -> int: ...
def traces(folder: bytes, /) -> list[StoredTrace]: ...
def write_frame(path: bytes, names: Sequence[str], columns: Sequence[NDArray[Any]], /) -> None: ...
def is_guarded(text: str, /) -> bool: ...
