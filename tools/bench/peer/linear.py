"""Dense layers, convolutions and their transposes."""

from modelfile import Scope, Table, channelwise
from operations import Array, Geometry, cut, each_part

SHARE_BEFORE = {"first": 0, "center": 0.5, "last": 1}


def project(scope: Scope, prefix: str, x: Array, size: int) -> Array:
    """W x + b on the last axis."""
    is_complex = scope.ops.is_complex(x)
    weight = scope.weight(prefix + "weight", [size, x.shape[-1]], is_complex)
    return scope.ops.dense(x, weight, scope.bias(prefix + "bias", size, is_complex))


def biased(scope: Scope, y: Array) -> Array:
    bias = scope.bias("bias", y.shape[1], scope.ops.is_complex(y))
    return y if bias is None else y + channelwise(bias, y)


def taps(scope: Scope, x: Array) -> tuple[list[int], list[tuple[int, int]], Geometry]:
    """The kernel's size, its circular padding and the rest of its geometry."""
    kernel, dilation = scope.per_axis("kernel", x), scope.per_axis("dilation", x, 1)
    padding = scope.per_axis("padding", x, ["circular" if axis else "zeros" for axis in scope.periodic(x)])
    widths = []
    for size, spacing, anchor in zip(kernel, dilation, scope.per_axis("anchor", x, "center"), strict=True):
        reach = (size - 1) * spacing
        widths.append((int(reach * SHARE_BEFORE[anchor]), reach - int(reach * SHARE_BEFORE[anchor])))
    wrapped, zeros = (
        [width if chosen == kind else (0, 0) for width, chosen in zip(widths, padding, strict=True)]
        for kind in ("circular", "zeros")
    )
    return kernel, wrapped, Geometry(zeros, scope.per_axis("stride", x, 1), dilation, scope.get("groups", 1))


def conv(scope: Scope, x: Array) -> Array:
    kernel, wrapped, geometry = taps(scope, x)
    shape = [scope.get("channels"), x.shape[1] // geometry.groups, *kernel]
    weight = scope.weight("weight", shape, scope.ops.is_complex(x))
    return biased(scope, scope.ops.conv(scope.ops.wrap(x, wrapped), weight, geometry))


def conv_transpose(scope: Scope, x: Array) -> Array:
    ops, (kernel, wrapped, geometry) = scope.ops, taps(scope, x)
    weight = scope.weight("weight", [x.shape[1], scope.get("channels") // geometry.groups, *kernel], ops.is_complex(x))
    y = ops.four_products(lambda a, b: ops.conv_transposed(a, b, geometry), x, weight)

    def extend(y: Array, axis: int, before: int, size: int) -> Array:
        widths = [(0, 0)] * len(kernel)
        widths[axis - 2] = (before, size - before - y.shape[axis])
        return each_part(lambda part: ops.pad_with_zeros(part, widths), y) if size > y.shape[axis] else y

    for axis, (wraps, zeros) in enumerate(zip(wrapped, geometry.zeros, strict=True), start=2):
        size = x.shape[axis] * geometry.stride[axis - 2]
        if any(wraps):
            before = -wraps[0] % size
            turns = -(-(before + y.shape[axis]) // size)
            y = extend(y, axis, before, turns * size)
            y = y.reshape((*y.shape[:axis], turns, size, *y.shape[axis + 1 :])).sum(axis)
        elif any(zeros) or kernel[axis - 2] == 1:
            y = cut(extend(y, axis, 0, zeros[0] + size), axis, zeros[0], zeros[0] + size)
    return biased(scope, y)


CONV = "channels kernel stride dilation groups bias padding anchor"
LAYERS: Table = {
    "dense": (lambda scope, x: project(scope, "", x, scope.get("units")), "units bias"),
    "conv": (conv, CONV),
    "conv-transpose": (conv_transpose, CONV),
}
