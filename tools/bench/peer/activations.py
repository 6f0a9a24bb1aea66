"""The activations, and the layers that turn complex values into real ones and back."""

import re
from collections.abc import Callable

import formulas
from modelfile import Layer, Scope, Setting, Table, channelwise, entry
from operations import Array, Pair

NAME = re.compile(r"(?!z$|z-)[A-Za-z][\w-]*")
ANALYTIC = "sigmoid tanh tan sin sinh arcsin arccos arctan arcsinh arctanh"


def activate(scope: Scope, spec: Setting, z: Array) -> Array:
    """An activation by its name, its name and options, or its formula."""
    name, options = entry(spec)
    if name not in LAYERS and not NAME.fullmatch(name):
        name, options = "activation", name
    function, known = LAYERS[name]
    return function(scope.given(name, known, options), z)


def number(value: Setting) -> complex:
    text = str(value).replace(" ", "")
    return complex(text[:-1] + "j") if text[-1] in "ij" else float(text)


def learned(scope: Scope, name: str, z: Array, start: complex, each: bool = True) -> Array:
    return channelwise(scope.weight(name, [z.shape[1] if each else 1], isinstance(start, complex), start), z)


def typed(scope: Scope, z: Array) -> Array:
    ops, text = scope.ops, scope.get("formula")
    if text in LAYERS:
        return activate(scope, text, z)
    values = {name: number(value) for name, value in scope.get("options", {}).items()}
    for name, given in scope.get("parameters", {}).items():
        options = given if isinstance(given, dict) else {"initial": given}
        start = number(options["initial"]) + (0j if options.get("type") == "complex" else 0)
        values[name] = ops.native(learned(scope, name, z, start, options.get("per-channel", True)))
    if isinstance(z, Pair) and (gain := re.fullmatch(r"(\w+) \* z", text)) and gain[1] in values:
        return z * ops.restored(values[gain[1]])  # stays planar, so that it can be exported
    y = formulas.evaluate(ops, text, {"z": ops.native(z), **values})
    return ops.restored(y + 0j if ops.is_complex(z) and not ops.is_complex(y) else y)


def analytic(name: str) -> Layer:
    def apply(scope: Scope, z: Array) -> Array:
        return scope.ops.restored(formulas.call(scope.ops, name, [scope.ops.native(z)]))

    return apply


def radial(function: Callable[[Scope, Array], Array]) -> Layer:
    """f(|z|) z/|z|."""

    def apply(scope: Scope, z: Array) -> Array:
        r = scope.ops.modulus(z)
        return z * (function(scope, r) / (r + 1e-15))

    return apply


def split(function: str | None) -> Layer:
    return lambda scope, z: scope.ops.split(lambda x: activate(scope, function or scope.get("function"), x), z)


def zlogz(scope: Scope, z: Array) -> Array:
    xp = scope.ops.xp
    if isinstance(z, Pair):
        return z * Pair(0.5 * xp.log(scope.ops.square_modulus(z)), xp.arctan2(z.imag, z.real))
    on_cut = (z.imag == 0) & (z.real <= 0) if scope.ops.is_complex(z) else z <= 0
    z = xp.where(on_cut, 1, z)  # 1 Log 1 = 0, with no gradient
    return z * xp.log(z)


def as_type_of(scope: Scope, z: Array, real: Array) -> Array:
    return scope.ops.join(real, scope.ops.xp.zeros_like(real)) if scope.ops.is_complex(z) else real


def imag(scope: Scope, z: Array) -> Array:
    return z.imag if scope.ops.is_complex(z) else scope.ops.xp.zeros_like(z)


def axis_relu(scope: Scope, z: Array) -> Array:
    return as_type_of(scope, z, scope.ops.xp.where(imag(scope, z) == 0, scope.ops.nn.relu(z.real), z.real))


def prelu(scope: Scope, x: Array) -> Array:
    slope = learned(scope, "weight", x, float(scope.get("slope", 0.25)), scope.get("per-channel", True))
    return scope.ops.xp.where(x > 0, x, slope * x)


def softplus(scope: Scope, x: Array) -> Array:
    beta = float(scope.get("beta", 1))
    return scope.ops.nn.softplus(x) if beta == 1 else scope.ops.nn.softplus(beta * x) / beta


def squash(scope: Scope, z: Array) -> Array:
    r = scope.ops.modulus(z)
    return z * (r / (1 + r * r))


LAYERS: Table = {
    "activation": (typed, "formula options parameters"),
    **{name: (analytic(name), "") for name in ANALYTIC.split()},
    "relu": (lambda s, x: s.ops.nn.relu(x), ""),
    "leaky-relu": (lambda s, x: s.ops.nn.leaky_relu(x, float(s.get("slope", 0.01))), "slope"),
    "prelu": (prelu, "slope per-channel"),
    "elu": (lambda s, x: s.ops.nn.elu(x, float(s.get("alpha", 1))), "alpha"),
    "gelu": (lambda s, x: s.ops.nn.gelu(x), ""),
    "silu": (lambda s, x: s.ops.nn.silu(x), ""),
    "softplus": (softplus, "beta"),
    "split": (split(None), "function"),
    **{f"split-{name}": (split(name), "") for name in ("relu", "sigmoid", "tanh")},
    "polar": (radial(lambda s, r: activate(s, s.get("function"), r)), "function"),
    "polar-tanh": (radial(lambda s, r: s.ops.xp.tanh(r)), ""),
    "polar-log": (radial(lambda s, r: s.ops.xp.log1p(r)), ""),
    "modrelu": (radial(lambda s, r: s.ops.nn.relu(r + learned(s, "bias", r, 0.0))), "bias"),
    "squash": (squash, ""),
    "softsign": (lambda s, z: z * (1 / (1 + s.ops.modulus(z))), ""),
    "cardioid": (lambda s, z: z * (0.5 + 0.5 * z.real / (s.ops.modulus(z) + 1e-15)), ""),
    "zrelu": (lambda s, z: z * ((z.real >= 0) & (imag(s, z) >= 0)), ""),
    "zlogz": (zlogz, ""),
    "real-relu": (lambda s, z: as_type_of(s, z, s.ops.nn.relu(z.real)), ""),
    "axis-relu": (axis_relu, ""),
    "modulus": (lambda s, z: s.ops.modulus(z), ""),
    "real": (lambda s, z: z.real, ""),
    "imag": (imag, ""),
    "arg": (lambda s, z: s.ops.xp.arctan2(imag(s, z), z.real), ""),
    "softmax": (lambda s, x: s.ops.softmax(x, 1), ""),
    "to-real": (lambda s, z: s.ops.concat([z.real, z.imag]), ""),
    "to-complex": (lambda s, x: s.ops.join(x[:, : x.shape[1] // 2], x[:, x.shape[1] // 2 :]), ""),
}
