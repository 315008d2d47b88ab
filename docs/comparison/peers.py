"""Makes contenders of the peers that are written in Python, all on a problem's own inputs."""

import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import jax
import one_liners
import torch
import triton_peers
from contest import Contender
from jax.experimental.buffer_callback import buffer_callback
from problems import Problem
from shapes import Shape

# At some shapes, JAX compiles for many minutes.
JAX_COMPILE_SECONDS = 15.0
too_slow_to_compile: set[tuple[str, str, Shape]] = set()


def called(
    library: str,
    calls: dict[str, Callable[..., Any]],
    function: str,
    problem: Problem,
    inputs: Iterable[Any],
    stream: int = 0,
) -> list[Contender]:
    size = {"size": tuple(problem.output.shape)} if function == "histogram_columns" else {}
    arrays = list(inputs)
    return [
        Contender(f"{library} {name}".strip(), partial(call, *arrays, **size), stream)
        for name, call in calls.items()
    ]


def in_pytorch(function: str, problem: Problem) -> list[Contender]:
    return called("PyTorch", one_liners.PYTORCH[function], function, problem, problem.inputs)


def compiled(function: str, problem: Problem) -> list[Contender]:
    # A whole graph is demanded, so that it fails where it would fall back on eager calls.
    calls = {
        name: torch.compile(call, fullgraph=True, dynamic=False)
        for name, call in one_liners.COMPILED[function].items()
    }
    return called("torch.compile", calls, function, problem, problem.inputs)


@cache
def stream_of_jax() -> int:
    """JAX cannot be given a stream, but tells a callback its own. On the CPU it has none."""
    if jax.default_backend() == "cpu":
        return 0
    streams: list[int] = []
    ask = buffer_callback(
        lambda context, _: streams.append(context.stream), jax.ShapeDtypeStruct((1,), "float32")
    )
    ask().block_until_ready()
    return streams[0]


def compiles_in_time(function: str, shape: Shape, contender: Contender) -> bool:
    key = (function, contender.name, shape)
    if key not in too_slow_to_compile:
        # Nothing can stop the compiler, so its thread is left behind.
        first_call = threading.Thread(target=contender.launch, daemon=True)
        first_call.start()
        first_call.join(JAX_COMPILE_SECONDS)
        if first_call.is_alive():
            print(f"left out: {contender.name} does not compile at {shape}", file=sys.stderr)
            too_slow_to_compile.add(key)
    return key not in too_slow_to_compile


def in_jax(function: str, problem: Problem) -> list[Contender]:
    fixed = "size" if function == "histogram_columns" else ()
    calls = {
        name: jax.jit(call, static_argnames=fixed)
        for name, call in one_liners.JAX[function].items()
    }
    inputs = map(jax.dlpack.from_dlpack, problem.inputs)
    contenders = called("JAX", calls, function, problem, inputs, stream_of_jax())
    return [each for each in contenders if compiles_in_time(function, problem.shape, each)]


def in_cupy(cupy: Any, function: str, problem: Problem) -> list[Contender]:
    inputs = map(cupy.from_dlpack, problem.inputs)
    return called("CuPy", one_liners.of_cupy(cupy)[function], function, problem, inputs)


def in_triton(function: str, problem: Problem) -> list[Contender]:
    def launch(steps: triton_peers.Steps) -> torch.Tensor:
        for step in steps:
            step()
        return problem.output

    return [
        Contender(f"Triton {name}".strip(), partial(launch, steps))
        for name, candidates in triton_peers.WAYS[function].items()
        for steps in candidates(problem)
    ]


def by_library(cupy: Any) -> dict[str, Callable[[str, Problem], list[Contender]]]:
    return {
        "PyTorch": in_pytorch,
        "torch.compile": compiled,
        "Triton": in_triton,
        "JAX": in_jax,
        "CuPy": partial(in_cupy, cupy),
    }
