"""What the person who starts the server adds to it: their own classes, and their own presets."""

import importlib.util
import sys
import traceback
from pathlib import Path

from bandit_core import storage
from bandit_core.errors import InputError
from bandit_core.presets import Preset

from ..address import Address


def load_plugin(path: Path) -> None:
    """Run a Python file. The arms and policies that it declares list themselves."""
    spec = importlib.util.spec_from_file_location(f"bandit_lab_plugin_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError(f"The plugin {path} is not a Python file.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        own = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == spec.origin
        ]
        line = f" in line {own[-1].lineno}" if own else ""
        raise InputError(
            f"The plugin {path} failed{line}: {type(error).__name__}: {error}"
        ) from error


def load_presets(folder: Path) -> list[Preset]:
    """Each saved experiment in the folder, named after its file."""
    if not folder.is_dir():
        raise InputError(f"The presets folder {folder} does not exist.")
    presets = []
    for path in sorted(folder.glob("*.json")):
        try:
            keys = storage.read_file(path.read_bytes())
            Address.from_keys(keys)
        except (InputError, OSError) as error:
            raise InputError(f"The preset {path} cannot be used. {error}") from None
        presets.append(Preset(path.stem, "Your class", "", keys))
    if not presets:
        raise InputError(f"The presets folder {folder} has no saved experiment (*.json).")
    return presets
