"""Eight words at a time, for compiled code.

Numba vectorises only long loops, and mining consists of short ones. These functions state the
vector operations in portable LLVM, which picks AVX-512, AVX2 or NEON for the machine at hand.
A mask is an integer with one bit a lane. Loads and stores always touch all eight lanes, so an
array needs that many spare entries at its end.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import register_model

from fcakit.compiled.bits import intrinsic
from fcakit.compiled.checked import Pointer, address
from fcakit.compiled.jit import inline

LANES = 8

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_ZERO = _VECTOR([0] * LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("fcakit.Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: Any, value: Any) -> Any:
    """A vector as it is, or a word copied to every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))


def _operand(kind: Any) -> Any:
    return kind if kind == _LANES else types.int64


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _mask(builder: Any, flags: Any) -> Any:
    bits = builder.bitcast(flags, ir.IntType(flags.type.count))
    return bits if flags.type.count == 64 else builder.zext(bits, _WORD)


def _flags(builder: Any, mask: Any, count: int = LANES) -> Any:
    bits = mask if count == 64 else builder.trunc(mask, ir.IntType(count))
    return builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))


def _vector_at(context: Any, builder: Any, array: Any, index: Any, vector: Any) -> Any:
    first = address(context, builder, array, index, vector.count)
    return builder.bitcast(first, vector.as_pointer())


def _lanewise(result: Any, operation: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """An operation on two vectors. A word in place of either stands for eight copies."""

    def typed(_: Any, left: Any, right: Any) -> Any:
        def generate(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
            return operation(builder, *(_spread(builder, arg) for arg in args))

        return result(_operand(left), _operand(right)), generate

    return intrinsic(typed)


meet = _lanewise(_LANES, lambda b, x, y: b.and_(x, y))
join = _lanewise(_LANES, lambda b, x, y: b.or_(x, y))
without = _lanewise(_LANES, lambda b, x, y: b.and_(x, b.xor(y, _VECTOR([-1] * LANES))))
differ = _lanewise(_LANES, lambda b, x, y: b.xor(x, y))
shift_left = _lanewise(_LANES, lambda b, x, y: b.shl(x, y))
shift_right = _lanewise(_LANES, lambda b, x, y: b.lshr(x, y))  # unsigned
add = _lanewise(_LANES, lambda b, x, y: b.add(x, y))
times = _lanewise(_LANES, lambda b, x, y: b.mul(x, y))
larger = _lanewise(_LANES, lambda b, x, y: _call(b, "llvm.umax.v8i64", _VECTOR, x, y))  # unsigned
equal = _lanewise(types.int64, lambda b, x, y: _mask(b, b.icmp_signed("==", x, y)))
at_least = _lanewise(types.int64, lambda b, x, y: _mask(b, b.icmp_signed(">=", x, y)))
overlaps = _lanewise(
    types.int64, lambda b, x, y: _mask(b, b.icmp_signed("!=", b.and_(x, y), _ZERO))
)


def _across(operation: str) -> Callable[..., Any]:
    """An operation that reduces the eight lanes to one word."""

    def generate(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return _call(builder, f"llvm.vector.reduce.{operation}.v8i64", _WORD, args[0])

    return intrinsic(lambda _, words: (types.int64(_LANES), generate))


total = _across("add")
largest = _across("umax")  # unsigned


@intrinsic
def only(_: Any, words: Any, mask: Any) -> Any:
    """The lanes in ``mask``, and zeros in the others."""

    def generate(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return builder.select(_flags(builder, args[1]), _spread(builder, args[0]), _ZERO)

    return _LANES(_operand(words), types.int64), generate


@inline
def leading(count: int) -> int:
    """The mask of the first ``count`` lanes, or of all."""
    return (1 << min(count, LANES)) - 1


@intrinsic
def count_from(_: Any, first: Any) -> Any:
    """``first``, ``first + 1`` and so on."""
    steps = _VECTOR(list(range(LANES)))
    return _LANES(types.int64), lambda _c, b, _s, args: b.add(_spread(b, args[0]), steps)


@intrinsic
def popcounts(_: Any, words: Any) -> Any:
    """The number of members of each word."""
    return _LANES(_LANES), lambda _c, b, _s, args: _call(b, "llvm.ctpop.v8i64", _VECTOR, args[0])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The eight words from ``array[index]`` on. ``array`` is a pointer, here and below."""

    def generate(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        return builder.load(_vector_at(context, builder, args[0], args[1], _VECTOR), align=8)

    return _LANES(Pointer(types.int64), types.int64), generate


@intrinsic
def store(_: Any, array: Any, index: Any, words: Any) -> Any:
    """Write eight words from ``array[index]`` on, narrowed to the array's type."""

    def generate(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        vector = ir.VectorType(context.get_value_type(array.dtype), LANES)
        value = builder.trunc(_spread(builder, args[2]), vector)
        builder.store(value, _vector_at(context, builder, args[0], args[1], vector), align=1)

    return types.void(array, types.int64, _operand(words)), generate


@intrinsic
def append(_: Any, array: Any, end: Any, words: Any, mask: Any) -> Any:
    """Write the lanes in ``mask`` from ``array[end]`` on, and return the new end."""

    def generate(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        # LLVM's own fallback for this operation is three times slower than these two.
        features = context.codegen().magic_tuple()[2].split(",")
        way = _compress if "+avx512f" in features else _permute if "+avx2" in features else _deal
        way(builder, address(context, builder, args[0], args[1], LANES), args[2], args[3])
        return builder.add(args[1], builder.ctpop(args[3]))

    return types.int64(Pointer(types.int64), types.int64, _LANES, types.int64), generate


def _compress(builder: Any, target: Any, words: Any, mask: Any) -> None:
    name = "llvm.x86.avx512.mask.compress.v8i64"
    packed = _call(builder, name, _VECTOR, words, _ZERO, _flags(builder, mask))
    builder.store(packed, builder.bitcast(target, _VECTOR.as_pointer()), align=8)


def _permute(builder: Any, target: Any, words: Any, mask: Any) -> None:
    """Four lanes at a time, as eight halves that a table puts in order."""
    halves = ir.VectorType(ir.IntType(32), 8)
    orders = [[half for half in range(8) if kept >> half // 2 & 1] for kept in range(16)]
    orders = ir.ArrayType(halves, 16)([halves((order + [0] * 8)[:8]) for order in orders])
    table = builder.module.globals.get("orders") or cgutils.global_constant(
        builder, "orders", orders
    )
    for first in 0, 4:
        four = ir.VectorType(ir.IntType(32), 4)(list(range(first, first + 4)))
        part = builder.bitcast(builder.shuffle_vector(words, words, four), halves)
        kept = builder.and_(builder.lshr(mask, _WORD(first)), _WORD(15))
        order = builder.load(builder.gep(table, [_WORD(0), kept]), align=4)
        packed = _call(builder, "llvm.x86.avx2.permd", halves, part, order)
        builder.store(packed, builder.bitcast(target, halves.as_pointer()), align=8)
        target = builder.gep(target, [builder.ctpop(kept)])


def _deal(builder: Any, target: Any, words: Any, mask: Any) -> None:
    for lane in map(_WORD, range(LANES)):
        builder.store(builder.extract_element(words, lane), target)
        target = builder.gep(target, [builder.and_(builder.lshr(mask, lane), _WORD(1))])


BYTES = 32


@intrinsic
def copy_bytes(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    """Copy ``BYTES`` bytes from ``source[start]`` on to ``target[at]`` on."""

    def generate(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), BYTES)
        value = builder.load(_vector_at(context, builder, args[2], args[3], vector), align=1)
        builder.store(value, _vector_at(context, builder, args[0], args[1], vector), align=1)

    array = Pointer(types.uint8)
    return types.void(array, types.int64, array, types.int64), generate


_COUNTERS = ir.VectorType(ir.IntType(32), 64)


@intrinsic
def heavy_bits(_: Any, words: Any, weights: Any, first: Any, count: Any, least: Any) -> Any:
    """The bits whose total weight in ``words[first:first + count]`` is at least ``least``."""

    def generate(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        words, weights, first, count, least = args
        words = address(context, builder, words, first, count)
        weights = address(context, builder, weights, _WORD(0), count)
        zero = _COUNTERS([0] * 64)

        def copies(value: Any) -> Any:
            narrow = builder.trunc(value, ir.IntType(32))
            one = builder.insert_element(zero, narrow, ir.IntType(32)(0))
            return builder.shuffle_vector(one, one, zero)

        totals = cgutils.alloca_once(builder, _COUNTERS)
        builder.store(zero, totals)
        with cgutils.for_range(builder, count) as loop:
            word = builder.load(builder.gep(words, [loop.index]))
            weight = copies(builder.load(builder.gep(weights, [loop.index])))
            gain = builder.select(_flags(builder, word, 64), weight, zero)
            builder.store(builder.add(builder.load(totals), gain), totals)
        return _mask(builder, builder.icmp_signed(">=", builder.load(totals), copies(least)))

    array = Pointer(types.int64)
    return types.int64(array, array, types.int64, types.int64, types.int64), generate
