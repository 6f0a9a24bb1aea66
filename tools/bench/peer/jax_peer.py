"""JAX as a peer."""

from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp

import network
from modelfile import Model
from operations import Array, Geometry, Operations, Pair, State, Widths

jax.tree_util.register_pytree_node(Pair, lambda z: ((z.real, z.imag), None), lambda _, parts: Pair(*parts))


class Functions:
    """JAX's activations with PyTorch's defaults."""

    relu, silu, elu, leaky_relu, softplus = map(
        staticmethod, (jax.nn.relu, jax.nn.silu, jax.nn.elu, jax.nn.leaky_relu, jax.nn.softplus)
    )

    @staticmethod
    def gelu(x: Array) -> Array:
        return jax.nn.gelu(x, approximate=False)


class Jax(Operations):
    def __init__(self, forms: Sequence[str], double: bool) -> None:
        super().__init__(forms, double)
        jax.config.update("jax_enable_x64", double)
        self.xp, self.nn, self.complex, self.sigmoid = jnp, Functions, jax.lax.complex, jax.nn.sigmoid
        self.softmax, self.logsumexp, self.take = jax.nn.softmax, jax.nn.logsumexp, jnp.take_along_axis
        self.erf, self.detach = jax.lax.erf, jax.lax.stop_gradient
        self.key = jax.random.key(0)

    def mask(self, rate: float, shape: Sequence[int]) -> Array:
        self.key, key = jax.random.split(self.key)
        return jax.random.bernoulli(key, 1 - rate, shape) * (1 / (1 - rate))

    def pad(self, x: Array, axis: int, widths: tuple[int, int], mode: str) -> Array:
        name = {"zeros": "constant", "replicate": "edge", "circular": "wrap"}.get(mode, mode)
        return jnp.pad(x, [widths if each == axis else (0, 0) for each in range(x.ndim)], name)

    def indices(self, x: Array) -> Array:
        return x.astype(jnp.int32)

    def median(self, x: Array) -> Array:
        return jnp.sort(x, -1)[..., (x.shape[-1] - 1) // 2]

    def largest(self, x: Array, count: int) -> Array:
        return jax.lax.top_k(x, count)[0]

    def pad_with_zeros(self, x: Array, widths: Widths) -> Array:
        return jnp.pad(x, [(0, 0), (0, 0), *widths])

    def conv_by_library(self, x: Array, w: Array, geometry: Geometry) -> Array:
        zeros, stride, dilation, groups = geometry
        return jax.lax.conv_general_dilated(x, w, stride, zeros, None, dilation, feature_group_count=groups)

    def conv_transposed(self, x: Array, w: Array, geometry: Geometry) -> Array:
        _, stride, dilation, groups = geometry
        kernel = w.shape[2:]
        flipped = jnp.flip(w, range(2, w.ndim)).reshape((groups, -1, *w.shape[1:])).swapaxes(1, 2)
        full = [((k - 1) * d,) * 2 for k, d in zip(kernel, dilation, strict=True)]
        taps = flipped.reshape((-1, w.shape[0] // groups, *kernel))
        return jax.lax.conv_general_dilated(
            x, taps, [1] * len(kernel), full, stride, dilation, feature_group_count=groups
        )

    def resize(self, x: Array, factors: Sequence[int], mode: str) -> Array:
        return jax.image.resize(x, [n * f for n, f in zip(x.shape, [1, 1, *factors], strict=True)], mode)

    def scan(self, step: Callable[[State, Array], State], state: State, inputs: Array) -> Array:
        def body(before: State, entry: Array) -> tuple[State, Array]:
            after = step(before, entry)
            return after, after[0]

        return jax.lax.scan(body, state, inputs)[1]


def step_of(model: Model, forms: Sequence[str], mode: str, batch: int, double: bool) -> Callable[[], object]:
    """One prediction, or one step of Adam, on random data."""
    ops, tree = Jax(forms, double), jax.tree_util.tree_map
    weights, state, x, y = network.example(ops, model, batch, seed=1).on(ops)
    if mode == "predict":
        forward, values = jax.jit(lambda w, x: network.predict(ops, model, w, x)), weights | state
        return lambda: jax.block_until_ready(forward(values, x))

    def adam(carried: State, x: Array, y: Array) -> State:
        w, state, m, v, t = carried
        ops.key = jax.random.key(t.astype(jnp.int32))
        g, updates = jax.grad(lambda w: network.loss(ops, model, w | state, x, y), has_aux=True)(w)
        g = tree(jnp.conj, g)
        m = tree(lambda m, g: 0.9 * m + 0.1 * g, m, g)
        v = tree(lambda v, g: 0.999 * v + 0.001 * ops.square_modulus(g), v, g)
        rate = 1e-5 * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
        return tree(lambda w, m, v: w - m * (rate / (jnp.sqrt(v) + 1e-8)), w, m, v), state | updates, m, v, t + 1

    update = jax.jit(adam, donate_argnums=0)
    carried = (weights, state, tree(jnp.zeros_like, weights), tree(lambda w: jnp.zeros(w.shape), weights), jnp.ones(()))

    def step() -> None:
        nonlocal carried
        carried = update(carried, x, y)
        carried[-1].block_until_ready()

    return step
