"""The shapes at which the library's general functions are compared, and PyTorch's ways to do each.

The cuBLAS and CUB peers are the cases' own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple


class InTorch(NamedTuple):
    """Launches by name, each of which returns its output, and whether an output is right."""

    launches: dict[str, Callable[[], Any]]
    is_right: Callable[[Any], bool]


class Function(NamedTuple):
    case: str
    # What the numbers of a shape count.
    sides: str
    # Each with where such a shape comes from.
    shapes: dict[tuple[int, ...], str]
    # What the docs call each of the case's peers.
    peers: dict[str, str]
    in_torch: Callable[..., InTorch]


def near(answer: Any, absolute: float, relative: float = 0) -> Callable[[Any], bool]:
    return lambda output: bool(
        output.shape == answer.shape and output.double().allclose(answer, relative, absolute)
    )


def sums(torch: Any, rows: int, columns: int) -> InTorch:
    matrix = torch.rand(rows, columns)
    return InTorch({"sum": lambda: matrix.sum(1)}, near(matrix.double().sum(1), 1e-6, 1e-5))


def transposes(torch: Any, rows: int, columns: int) -> InTorch:
    matrix, output = torch.rand(rows, columns), torch.empty(columns, rows)
    return InTorch({"copy_": lambda: output.copy_(matrix.T)}, near(matrix.T.double(), 0))


def histograms(torch: Any, rows: int, columns: int, bin_count: int) -> InTorch:
    weights, bins = torch.rand(columns, rows), torch.randint(bin_count, (columns, rows))

    def scattered(values: Any) -> Any:
        return torch.zeros(columns, bin_count, dtype=values.dtype).scatter_add_(1, bins, values)

    answer = scattered(weights.double())
    return InTorch({"scatter_add_": lambda: scattered(weights)}, near(answer, 1e-6, 1e-3))


def winners(torch: Any, rows: int, columns: int) -> InTorch:
    matrix = torch.rand(rows, columns)
    largest = matrix.amax(1, keepdim=True)
    return InTorch(
        {"argmax": lambda: matrix.argmax(1), "max": lambda: matrix.max(1).indices},
        lambda output: bool(matrix.gather(1, output[:, None]).equal(largest)),
    )


def norms(torch: Any, rows: int, columns: int) -> InTorch:
    values, weights, biases = torch.rand(rows, columns), torch.rand(columns), torch.rand(columns)
    centred = values.double() - values.double().mean(1, keepdim=True)
    answer = centred / ((centred * centred).mean(1, keepdim=True) + 1e-5).sqrt() * weights + biases
    layer_norm = torch.nn.functional.layer_norm
    launches = {"layer_norm": lambda: layer_norm(values, [columns], weights, biases, 1e-5)}
    return InTorch(launches, near(answer, 1e-4))


def distances(torch: Any, a_rows: int, b_rows: int, depth: int) -> InTorch:
    a, b = torch.rand(a_rows, depth), torch.rand(b_rows, depth)
    # Its matrix product loses digits between near rows, so it is allowed far more error than ours.
    is_right = near(torch.cdist(a.double(), b.double()), 5e-3)
    return InTorch({"cdist": lambda: torch.cdist(a, b)}, is_right)


FUNCTIONS = {
    "sum_rows": Function(
        "row-sums",
        "rows × columns",
        {
            (4_000_000, 3): "points in space",
            (1_000_000, 28): "a table of features",
            (262_144, 64): "attention heads",
            (60_000, 784): "small images",
            (90_000, 1000): "the case's size",
            (8192, 4096): "a layer's activations",
            (256, 50_257): "a batch of word scores",
            (8, 2_073_600): "video frames",
            (1, 16_777_216): "one long vector",
            (32, 1000): "a small batch",
        },
        {"gemv": "cuBLAS gemv", "cub": "CUB"},
        sums,
    ),
    "transpose": Function(
        "tile-transpose",
        "rows × columns",
        {
            (128, 128): "a small square",
            (1080, 1920): "a video frame",
            (2048, 2048): "the case's size",
            (4096, 11_008): "a layer's weights",
            (50_257, 768): "word embeddings",
            (8191, 8191): "odd sides",
            (8192, 8192): "a large square",
            (1_000_000, 28): "a table of features",
            (8_294_400, 3): "pixels to planes",
            (3, 8_294_400): "planes to pixels",
        },
        {"geam": "cuBLAS geam"},
        transposes,
    ),
    "histogram_columns": Function(
        "column-histogram",
        "rows × columns × bins",
        {
            (1_000_000, 100, 20): "the case's size",
            (1_000_000, 28, 64): "boosted trees",
            (1_000_000, 28, 256): "boosted trees, finer",
            (10_000, 100, 256): "a tree's small node",
            (500, 2000, 64): "a short, wide table",
            (32, 100_000, 16): "many tiny groups",
            (2_073_600, 3, 256): "an image's channels",
            (1_000_000, 4, 4096): "12-bit readings",
            (1_000_000, 4, 30_000): "counts of words",
            (1_000_000, 1, 65_536): "16-bit readings",
        },
        {"cub": "CUB sort and reduce"},
        histograms,
    ),
    "argmax_rows": Function(
        "long-argmax",
        "rows × columns",
        {
            (1, 32_000): "one word's scores",
            (1, 151_936): "a larger vocabulary",
            (1, 1_215_488): "the case's size",
            (1, 16_777_216): "one long vector",
            (32, 128_256): "a batch of word scores",
            (512, 50_257): "a large batch",
            (256, 1000): "image classes",
            (65_536, 256): "nearest centres",
            (1_000_000, 21): "a class for each pixel",
            (1_000_000, 8): "routing to experts",
        },
        {"cub": "CUB"},
        winners,
    ),
    "normalize_rows": Function(
        "layer-norm",
        "rows × columns",
        {
            (1, 4096): "one token",
            (64, 4096): "a small batch",
            (8192, 768): "the case's size",
            (16_384, 1024): "a mid-sized model",
            (8192, 4096): "a large model",
            (2048, 12_288): "a very large model",
            (200_704, 96): "image patches",
            (1_000_000, 16): "short embeddings",
            (8192, 1001): "an odd width",
            (512, 65_536): "feature maps",
            (8, 802_816): "a few whole images",
        },
        {},
        norms,
    ),
    "pairwise_distances": Function(
        "pairwise-distance",
        "rows of A × rows of B × columns",
        {
            (100, 100, 128): "two small sets",
            (1000, 1000, 128): "image descriptors",
            (7000, 4000, 128): "the case's size",
            (4096, 4096, 3): "point clouds",
            (100_000, 256, 64): "points and centres",
            (32, 100_000, 128): "queries and a database",
            (2000, 2000, 33): "an odd width",
            (2048, 2048, 768): "text embeddings",
        },
        {"cublas": "cuBLAS gemm and norms"},
        distances,
    ),
}
