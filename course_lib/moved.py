"""Keys that teachers copied from version 1.0 import some modules by the names that they had."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "course_lib.metrics.inputs": "course_lib.validation.inputs",
    "course_lib.metrics.intervals": "course_lib.uncertainty.intervals",
    "course_lib.practice.agreement": "course_checker.agreement",
    "course_lib.practice.assignments.case": "course_checker.assignments.case",
    "course_lib.practice.shapes": "course_checker.shapes",
    "course_lib.practice.wording": "course_checker.wording",
}


class MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
