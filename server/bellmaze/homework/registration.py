"""The Gymnasium id. Either package may be imported first, and registering imports nothing slow."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ID = "bellmaze/World-v0"
ENTRY_POINT = "bellmaze.homework.environment:WorldEnv"


def register() -> None:
    if "gymnasium" in sys.modules:
        sys.modules["gymnasium"].register(ID, ENTRY_POINT)
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


class _AfterGymnasium:
    """Gymnasium has no plug-ins and is slow to import, so this waits until someone else imports it."""

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AfterGymnasium))
        spec = next(filter(None, (finder.find_spec(name, *where) for finder in others)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                register()

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
