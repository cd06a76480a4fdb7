"""Where a compiled function gets its code: from the store, from another process, or by compiling it here."""

import hashlib
import linecache
import pickle
import sys
from collections.abc import Callable
from typing import Any

import numba
from numba.core import serialize, sigutils
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.types import int64, uint64
from numba.core.types.misc import unliteral
from numba.core.types.scalars import Integer

from bellmaze.compiler import BackgroundCompiler, Request, store
from bellmaze.jit.fingerprint import fingerprint


class StoredDispatcher(CPUDispatcher):  # type: ignore[misc]
    """numba's dispatcher, with this object as its cache."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, locals={}, targetoptions=options)
        self._cache = self
        # The source is read now, while it is the one that was imported.
        self._source = fingerprint(function.__module__), linecache.getlines(function.__code__.co_filename)
        self._code: dict[str, bytes | None] = {}  # by `stored_name`: about to be loaded, or compiled here

    def stored_name(self, signature: Any) -> str:
        """It differs whenever the compiled code may differ."""
        function = self.py_func
        arguments, _ = sigutils.normalize_signature(signature)
        machine = sys.version, numba.__version__, numba.config.BOUNDSCHECK, self._processor()
        identity = self._source, function.__code__.co_firstlineno, self.targetoptions, tuple(arguments)
        return f"{function.__name__}-{hashlib.sha256(repr((machine, identity)).encode()).hexdigest()[:24]}"

    def compile(self, signature: Any) -> Any:
        """Waits for the background compiler outside numba's one lock, which would hold up other threads."""
        compiler = next(reversed(BackgroundCompiler.active), None)
        if compiler and not global_compiler_lock.is_locked() and self.code_for(signature) is None:
            name = self.stored_name(signature)
            function = self.py_func.__module__, self.py_func.__qualname__
            self._code[name] = compiler.compile(Request(name, *function, pickle.dumps(signature)))
        return super().compile(signature)

    def code_for(self, signature: Any) -> bytes | None:
        name = self.stored_name(signature)
        if self._code.get(name) is None and self._source[1]:  # code from `exec` has no source to go by
            self._code[name] = store.read(name)
        return self._code.get(name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        code = self.code_for(signature)
        if code is None:
            return None
        del self._code[self.stored_name(signature)]
        context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # which are addresses in this process
            name = self.stored_name(signature)
            code = serialize.dumps(result._reduce())
            self._code[name] = code
            store.write(name, code)

    def _processor(self) -> object:
        return self.targetctx.codegen().magic_tuple()


class HelperDispatcher(CPUDispatcher):  # type: ignore[misc]
    """Takes every integer as an int64. numba would compile a helper again for each width and constant."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        widened = {name: _widened(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(map(_widened, arguments)), widened)


def _widened(kind: Any) -> Any:
    return int64 if isinstance(kind, Integer) and unliteral(kind) != uint64 else kind
