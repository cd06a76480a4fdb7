"""`python -m bench [NAME]...` runs the benchmarks, and fails if one misses its target."""

import os
import pkgutil
import platform
import sys
from importlib import import_module
from pathlib import Path

names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
missed = 0
for name in sys.argv[1:] or names:
    if name != "__main__" and hasattr(module := import_module(f"bench.{name}"), "measure"):
        print(f"\n{name}", flush=True)
        for row in module.measure():
            print(f"  {row}", flush=True)
            missed += not row.met
sys.exit(f"\n{missed} missed their target" if missed else 0)
