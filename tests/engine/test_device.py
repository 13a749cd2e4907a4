"""Tensors, and the accelerator's path, forced onto the CPU."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import all_pairs_auc, edge_case, stepwise_average_precision

import rocwise as rw
from rocwise.engine import device
from rocwise.sklearn import roc_auc_score

LABELS, SCORES = [0, 1, 0, 0, 1, 1, 0, 1], [-0.0, 0.0, 0.5, -2.0, np.inf, 0.5, 3.0, 1.5]


def converter(library):
    if library == "torch":
        return pytest.importorskip("torch").as_tensor
    if library == "jax":
        return pytest.importorskip("jax.numpy").asarray
    strict = pytest.importorskip("array_api_strict")
    return lambda values: strict.asarray(np.asarray(values))


@pytest.fixture(params=["torch", "jax", "array_api_strict"])
def tensor(request):
    return converter(request.param)


@pytest.fixture
def crossed(monkeypatch):
    """Treat every tensor as if it were on an accelerator, and list the sizes that leave it."""
    sizes, to_host = [], device.to_host

    def recording(array):
        values = to_host(array)
        sizes.append(values.size)
        return values

    monkeypatch.setattr(device, "is_on_accelerator", lambda array: hasattr(array, "__dlpack__"))
    monkeypatch.setattr(device, "to_host", recording)
    return sizes


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float8_e5m2"])
@pytest.mark.parametrize("library", ["torch", "jax"])
def test_tensors_are_taken_as_they_come(library, dtype, on_device, request):
    convert = converter(library)
    if on_device:
        request.getfixturevalue("crossed")
    if library == "torch":
        import torch

        scores = torch.nn.Parameter(convert(SCORES).to(getattr(torch, dtype))[:, None])
    else:
        scores = convert(SCORES, dtype)
    assert rw.roc_auc(convert(LABELS), scores) == all_pairs_auc(LABELS, SCORES)
    assert rw.roc(convert(LABELS), scores).thresholds.tolist() == sorted(set(SCORES))[::-1]


def test_tensors_in_host_memory_use_the_host_engine(tensor):
    assert device.check_sample(tensor(LABELS), tensor(SCORES), None, None, "raise") is None
    assert rw.roc_auc(tensor(LABELS), tensor(SCORES)) == all_pairs_auc(LABELS, SCORES)


@pytest.mark.parametrize(
    ("dtype", "direction"), [("float32", "higher"), ("int32", "lower"), ("bool", "higher")]
)
def test_only_results_leave_the_device(tensor, dtype, direction, crossed):
    rng = np.random.default_rng(0)
    labels, scores = rng.random(60) < 0.3, rng.integers(-2, 3, 60).astype(dtype)
    signed = scores.astype(int) * (1 if direction == "higher" else -1)
    given = tensor(labels), tensor(scores)
    assert rw.roc_auc(*given, direction=direction) == float(all_pairs_auc(labels, signed))
    found = rw.average_precision(*given, direction=direction)
    assert found == pytest.approx(float(stepwise_average_precision(labels, signed)))
    curve, expected = (
        rw.roc(*given, direction=direction),
        rw.roc(labels, scores, direction=direction),
    )
    np.testing.assert_array_equal(curve.thresholds, expected.thresholds, strict=True)
    assert (curve.auc_ci(), curve.pos_label) == (expected.auc_ci(), True)
    assert max(crossed) <= 5


@pytest.mark.parametrize("library", ["torch", "array_api_strict"])
@given(
    rows=st.lists(st.tuples(st.booleans(), st.integers(-2, 2), st.integers(0, 3)), max_size=12),
    scale=st.sampled_from([1, 0.1]),
)
def test_weights(library, rows, scale, crossed):
    assume(len({label for label, _, weight in rows if weight}) == 2)
    labels, scores, weights = (np.array(column) for column in zip(*rows, strict=True))
    y, s, w = map(converter(library), (labels, scores, weights * scale))
    assert device.check_sample(y, s, None, w, "raise") is not None
    expected = float(all_pairs_auc(labels, scores, weights))
    assert rw.roc_auc(y, s, sample_weight=w) == pytest.approx(expected)
    curve = rw.roc(y, s, sample_weight=w)
    assert curve.auc == pytest.approx(expected)
    assert curve.n_positive == np.count_nonzero(weights[labels])


def test_jax_without_64_bits_counts_pairs_exactly(crossed):
    convert = converter("jax")
    labels, scores, _ = edge_case("overflow-pairs")
    assert convert(np.arange(3)).dtype == np.int32
    assert rw.roc_auc(convert(labels), convert(scores)) == 0.8744897959183674
    assert max(crossed) < 10


def test_jax_without_64_bits_adds_weights_on_the_host(crossed):
    convert = converter("jax")
    labels, scores, options = edge_case("float32-weights")
    found = rw.roc_auc(
        convert(labels), convert(scores), sample_weight=convert(options["sample_weight"])
    )
    assert found == pytest.approx(0.012348033758130062, rel=1e-12)


def test_subnormal_scores_stay_distinct(tensor, crossed):
    scores = np.float32([-2e-42, -1e-42, 1e-42, 2e-42])
    assert rw.roc_auc(tensor([0, 1, 0, 1]), tensor(scores)) == 0.75
    assert rw.roc(tensor([0, 1, 0, 1]), tensor(scores)).thresholds.tolist() == scores[::-1].tolist()


def test_labels_from_the_host_and_omitted_rows(tensor, crossed):
    scores = tensor([0.1, np.nan, 0.3, 0.2, 0.2, 0.2, 0.2])
    curve = rw.roc(list("abababb"), scores, pos_label="a", nan_policy="omit")
    assert (curve.auc, curve.n_omitted, curve.pos_label) == (0.5, 1, "a")
    assert max(crossed) == 3


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        ([0, 1, 2], [1.0, 2, 3], {}, "more than two values"),
        ([1, 1, 1], [1.0, 2, 3], {}, "only one class"),
        ([1, 2, 1], [1.0, 2, 3], {}, "positive label is needed"),
        ([0, 1, 1], [1.0, 2, 3], {"pos_label": 2}, "not found"),
        ([0, 1, 1], [1.0, np.nan, 3], {}, "y_score is NaN in 1 of 3"),
        ([0, 1, 1], [np.nan, 2, 3], {"nan_policy": "omit"}, "only one class"),
        ([0, np.nan, 1], [1.0, 2, 3], {}, "y_true is NaN"),
        ([0, 1], [1.0, 2, 3], {}, "different lengths"),
        ([0, 1], [[0.5, 0.5], [0.1, 0.9]], {}, "two columns"),
        ([0, 1, 1], [1.0, 2, 3], {"sample_weight": [1, -1, 1]}, "negative"),
        ([], [], {}, "no rows"),
    ],
)
def test_bad_input_gets_the_ordinary_error(tensor, labels, scores, options, message, crossed):
    options = {k: tensor(v) if isinstance(v, list) else v for k, v in options.items()}
    with pytest.raises(rw.InputError, match=message):
        rw.roc_auc(tensor(labels), tensor(scores), **options)


def test_a_weighted_count_stays_level_across_the_other_class(crossed):
    jax = pytest.importorskip("jax")
    rng = np.random.default_rng(0)
    labels, scores, weights = rng.random(500) < 0.3, rng.normal(size=500), rng.random(500)
    with jax.enable_x64():
        y, s, w = map(jax.numpy.asarray, (labels, scores, weights))
        assert device.check_sample(y, s, None, w, "raise") is not None
        curve = rw.roc(y, s, sample_weight=w)
    in_order = labels[np.argsort(-scores)]
    assert (np.diff(curve.tpr) != 0).tolist() == in_order.tolist()
    assert (np.diff(curve.fpr) != 0).tolist() == (~in_order).tolist()


@pytest.mark.parametrize(("kind", "stays"), [("cuda", True), ("mps", False), ("cpu", False)])
def test_which_of_pytorchs_devices_count_for_themselves(kind, stays):
    torch = pytest.importorskip("torch")

    class Elsewhere(torch.Tensor):
        device = torch.device(kind)

    assert device.is_on_accelerator(torch.ones(3).as_subclass(Elsewhere)) == stays


@pytest.mark.parametrize("transform", ["jit", "grad"])
@pytest.mark.parametrize(
    "call",
    [
        lambda traced: rw.roc_auc([0, 1, 1], traced),
        lambda traced: rw.roc_auc([0, 1, 1], [1, 2, 3], sample_weight=traced),
        lambda traced: rw.compare([0, 1, 1], {"a": traced, "b": traced}),
        lambda traced: roc_auc_score([0, 1, 1], traced),
    ],
)
def test_a_jax_tracer_is_named(call, transform):
    jax = pytest.importorskip("jax")
    with pytest.raises(rw.InputError, match=r"outside jax\.jit"):
        getattr(jax, transform)(call)(jax.numpy.arange(3.0))


def test_on_a_real_gpu():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    rng = np.random.default_rng(0)
    labels, scores = rng.random(3_000_000) < 0.3, rng.normal(size=3_000_000).astype(np.float32)
    y, s = torch.as_tensor(labels).cuda(), torch.as_tensor(scores).cuda()
    assert device.check_sample(y, s, None, None, "raise") is not None
    assert rw.roc_auc(y, s) == rw.roc(y, s).auc == rw.roc_auc(labels, scores)
