"""Lets compiled code call the functions of `bits`, and gives it the processor's own popcount."""

from typing import Any

from numba import extending, types

from pencilgames.client.bots.morris import bits

#: Marks a function that stays plain Python, and is compiled into whatever compiled code calls it.
shared: Any = extending.register_jitable(forceinline=True, error_model="numpy")  # type: ignore[no-untyped-call]


@extending.lower_builtin(bits.count, types.int64)  # type: ignore[misc]
def _lower_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@extending.type_callable(bits.count)  # type: ignore[misc,no-untyped-call]
def _type_count(context: Any) -> Any:
    return lambda points: types.int64(types.int64)


for _function in (
    *(bits.lowest, bits.clockwise, bits.anticlockwise, bits.inward, bits.along_spokes),
    *(bits.beside, bits.lines, bits.closing, bits.fed, bits.flies, bits.mill_points),
    *(bits.takeable, bits.has_lost, bits.list_moves, bits.play, bits.key_of),
):
    shared(_function)
