"""Attention and recurrence, on arrays [batch, positions, channels] inside."""

from collections.abc import Callable

from activations import activate
from linear import project
from modelfile import Layer, Scope, Table
from normalization import dropout, layer_norm
from operations import Array, State, each_part

Cell = Callable[[Scope, list[Array], list[Array], State, Layer], State]
GATES = {"gru": 3, "lstm": 4}


def on_tokens(layer: Layer) -> Layer:
    def apply(scope: Scope, x: Array) -> Array:
        tokens = scope.ops.move(x.reshape((*x.shape[:2], -1)), 1, 2)
        return scope.ops.move(layer(scope, tokens), 2, 1).reshape(x.shape)

    return apply


def shares(x: Array, count: int) -> list[Array]:
    size = x.shape[-1] // count
    return [x[..., index * size : (index + 1) * size] for index in range(count)]


def attention(scope: Scope, x: Array) -> Array:
    ops, heads, is_complex = scope.ops, scope.get("heads", 1), scope.ops.is_complex(x)
    width = x.shape[2] // heads
    thirds = shares(project(scope, "in_proj_", x, 3 * x.shape[2]), 3)
    by_head = [ops.move(third.reshape((*x.shape[:2], heads, width)), 2, 1) for third in thirds]
    q, k, v = (ops.concat([z.real, z.imag], 3) if is_complex else z for z in by_head)
    rate = float(scope.get("dropout", 0)) if scope.training else 0.0
    y = ops.attend(q, k, v, scope.get("causal", False), rate, width**-0.5)
    y = ops.join(*shares(y, 2)) if is_complex else y
    return project(scope, "out_proj.", ops.move(y, 1, 2).reshape(x.shape), x.shape[2])


def transformer(scope: Scope, x: Array) -> Array:
    rate = float(scope.get("dropout", 0))

    def feed_forward(y: Array) -> Array:
        hidden = project(scope, "linear1.", y.reshape((-1, y.shape[2])), scope.get("hidden", 4 * y.shape[2]))
        active = activate(scope.at("activation"), scope.get("activation", {"split": "gelu"}), hidden)
        return project(scope, "linear2.", dropout(scope, active, rate), y.shape[2]).reshape(y.shape)

    for norm, change in (("norm1", lambda y: attention(scope.at("self_attn"), y)), ("norm2", feed_forward)):
        if scope.get("norm-first", True):
            x = x + dropout(scope, change(layer_norm(scope.at(norm), x, 2)), rate)
        else:
            x = layer_norm(scope.at(norm), x + dropout(scope, change(x), rate), 2)
    return x


def gru(scope: Scope, a: list[Array], b: list[Array], state: State, squash: Layer) -> State:
    reset, update = (scope.ops.sigmoid(a[gate].real + b[gate].real) for gate in (0, 1))
    candidate = squash(scope, a[2] + b[2] * reset)
    return (candidate + (state[0] - candidate) * update,)


def lstm(scope: Scope, a: list[Array], b: list[Array], state: State, squash: Layer) -> State:
    admit, forget, emit = (scope.ops.sigmoid(a[gate].real + b[gate].real) for gate in (0, 1, 3))
    cell = state[1] * forget + squash(scope, a[2] + b[2]) * admit
    return squash(scope, cell) * emit, cell


def direction(scope: Scope, name: str, cell: Cell, x: Array, suffix: str) -> Array:
    """The outputs for inputs [instants, batch, channels], in the order given."""
    ops, units, gates, is_complex = scope.ops, scope.get("units"), GATES[name], scope.ops.is_complex(x)
    w_in = scope.weight("weight_ih" + suffix, [gates * units, x.shape[2]], is_complex)
    w_hidden = scope.weight("weight_hh" + suffix, [gates * units, units], is_complex)
    b_in, b_hidden = (scope.bias(bias + suffix, gates * units, is_complex) for bias in ("bias_ih", "bias_hh"))
    zero = each_part(lambda part: ops.xp.zeros((x.shape[1], units), dtype=part.dtype), x)
    own = ops.library(name, x)
    if own and "activation" not in scope.options:
        weights = [w for w in (w_in, w_hidden, b_in, b_hidden) if w is not None]
        start = zero[None] if name == "gru" else (zero[None], zero[None])
        return own(x, start, weights, b_in is not None, 1, 0.0, scope.training, False, False)[0]

    def squash(scope: Scope, z: Array) -> Array:
        return activate(scope.at("activation"), scope.get("activation", "polar-tanh" if is_complex else "tanh"), z)

    def step(state: State, entry: Array) -> State:
        return cell(scope, shares(entry, gates), shares(ops.dense(state[0], w_hidden, b_hidden), gates), state, squash)

    squash(scope, zero)  # draws the activation's weights outside the loop
    return ops.scan(step, (zero,) if name == "gru" else (zero, zero), ops.dense(x, w_in, b_in))


def recurrent(name: str, cell: Cell) -> Layer:
    def apply(scope: Scope, x: Array) -> Array:
        def flip(y: Array) -> Array:
            return each_part(lambda part: scope.ops.xp.flip(part, (0,)), y)

        x = scope.ops.move(x, 2, 0)
        outputs = [direction(scope, name, cell, x, "_l0")]
        if scope.get("bidirectional", False):
            outputs.append(direction(scope, name, cell, flip(x), "_l0_reverse"))
        if scope.get("output", "sequence") == "last":
            return scope.ops.concat([y[-1] for y in outputs])
        joined = scope.ops.concat([outputs[0], flip(outputs[1])], 2) if outputs[1:] else outputs[0]
        return scope.ops.move(joined, 0, 2)

    return apply


def lru(scope: Scope, x: Array) -> Array:
    ops, units, channels, is_complex = scope.ops, scope.get("units"), x.shape[1], scope.ops.is_complex(x)
    radius = ops.xp.exp(-ops.xp.exp(scope.weight("nu_log", [units], False, -2, 0.5)))
    angle = ops.xp.exp(scope.weight("theta_log", [units], False, 0, 0.5))
    pole = ops.join(radius * ops.xp.cos(angle), radius * ops.xp.sin(angle))
    x = ops.move(x, 2, 0)
    wide = x if is_complex else ops.join(x, ops.xp.zeros_like(x))
    drive = ops.dense(wide, scope.weight("B", [units, channels], True), None) * ops.xp.sqrt(1 - radius * radius)
    states = ops.scan(lambda state, entry: (state[0] * pole + entry,), (each_part(ops.xp.zeros_like, drive[0]),), drive)
    y = ops.dense(states, scope.weight("C", [channels, units], True), None)
    return ops.move((y if is_complex else y.real) + x * scope.weight("D", [channels], is_complex), 0, 2)


RECURRENT = "units activation bidirectional output bias"
LAYERS: Table = {
    "attention": (on_tokens(attention), "heads causal dropout bias"),
    "transformer": (on_tokens(transformer), "heads hidden activation causal dropout norm-first method eps bias"),
    "gru": (recurrent("gru", gru), RECURRENT),
    "lru": (lru, "units min-radius max-radius max-phase"),
    "lstm": (recurrent("lstm", lstm), RECURRENT),
}
