"""Evaluates a model file's formulas on the framework's own real and complex arrays."""

import ast
import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from operations import Array, Operations

Term = Any  # a number, a name, or a tuple of a function's name and its arguments
OPERATORS: dict[str, Callable[..., Array]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "Pow": operator.pow,
    "USub": operator.neg,
    "UAdd": operator.pos,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "And": operator.and_,
    "Or": operator.or_,
}
LIBRARY = "conj abs sqrt exp log log1p expm1 sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arctanh floor round where"

# A plain dictionary of plain tuples, since torch.compile traces through any other cache into the parser.
PARSED: dict[str, Term] = {}


def term_of(node: ast.AST) -> Term:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name):
            return name
        case ast.UnaryOp(op=op, operand=operand):
            return (type(op).__name__, term_of(operand))
        case ast.BinOp(left=left, op=op, right=right) | ast.Compare(left=left, ops=[op], comparators=[right]):
            return (type(op).__name__, term_of(left), term_of(right))
        case ast.BoolOp(op=op, values=values):
            return functools.reduce(lambda a, b: (type(op).__name__, a, b), map(term_of, values))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return (name, *map(term_of, arguments))
    raise ValueError(f"the peers cannot read '{ast.unparse(node)}' in a formula")


def call(ops: Operations, name: str, arguments: list[Array]) -> Array:
    if name in OPERATORS:
        return OPERATORS[name](*arguments)
    if name in ("max", "min"):
        a, b = arguments
        return ops.xp.where(a >= b if name == "max" else a <= b, a, b)
    if name in LIBRARY.split():
        return getattr(ops.xp, name)(*arguments)
    (z,) = arguments
    if name == "im":
        return z.imag if ops.is_complex(z) else 0 * z
    if name == "phase":
        return z * (1 / (abs(z) + 1e-30))
    return {"re": ops.xp.real, "arg": ops.xp.angle, "sigmoid": ops.sigmoid, "erf": ops.erf}[name](z)


def evaluate(ops: Operations, text: str, values: dict[str, Array]) -> Array:
    if text not in PARSED:
        PARSED[text] = term_of(ast.parse(text.replace("^", "**"), mode="eval").body)
    names = {"i": 1j, "pi": math.pi, **values}

    def value(term: Term) -> Array:
        if isinstance(term, tuple):
            return call(ops, term[0], [value(argument) for argument in term[1:]])
        return names[term] if isinstance(term, str) else term

    return value(PARSED[text])
