"""Lets a kernel call `progress.report` with a fixed text, so that a long loop can be called off.

The call takes the GIL, which is slow, so a kernel should make it about once in ten milliseconds.
"""

from collections.abc import Callable
from typing import Any

from numba.core import cgutils
from numba.core.types import none
from numba.core.types.misc import StringLiteral
from numba.extending import lower_builtin, type_callable

from bellmaze.progress import report


@type_callable(report)  # type: ignore[untyped-decorator]
def _type_of_report(_: object) -> Callable[[Any], Any]:
    return lambda doing: none if isinstance(doing, StringLiteral) else None


@lower_builtin(report, StringLiteral)  # type: ignore[untyped-decorator]
def _call_report(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    python = context.get_python_api(builder)
    gil = python.gil_ensure()
    function = python.unserialize(python.serialize_object(report))
    doing = python.unserialize(python.serialize_object(signature.args[0].literal_value))
    result = python.call_function_objargs(function, (doing,))
    for reference in function, doing, result:
        python.decref(reference)
    python.gil_release(gil)
    with builder.if_then(cgutils.is_null(builder, result), likely=False):
        context.call_conv.return_exc(builder)  # passes on what `report` has raised
    return context.get_dummy_value()
