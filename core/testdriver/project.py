"""The project's root, and its settings from `[tool.testdriver]`."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from testdriver.errors import TestdriverError, did_you_mean
from testdriver.files import read_text


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    paths: list[str] = []
    watch: list[str] = []
    browser: str = ""
    effect_seconds: PositiveFloat = 5
    probe_seconds: PositiveFloat = 30
    verifier_seconds: PositiveFloat = 10
    action_seconds: PositiveFloat = 45
    search_moves: NonNegativeInt = 80
    search_seconds: PositiveFloat = 240
    stable_runs: PositiveInt = 3
    model: str = ""
    model_calls: PositiveInt = 12
    model_tokens: PositiveInt = 20_000
    model_seconds: PositiveFloat = 120


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings

    @classmethod
    def find(cls, start: Path | None = None) -> "Project":
        here = (start or Path.cwd()).resolve()
        folders = (here, *here.parents)
        root = next((f for f in folders if (f / "pyproject.toml").is_file()), here)
        return cls.at(root)

    @classmethod
    def at(cls, root: Path) -> "Project":
        return cls(root, _read_settings(root / "pyproject.toml"))

    @property
    def private_folder(self) -> Path:
        return self.root / ".testdriver"

    @property
    def browser(self) -> str:
        return os.environ.get("TESTDRIVER_BROWSER") or self.settings.browser

    @property
    def model(self) -> str:
        return os.environ.get("TESTDRIVER_MODEL", self.settings.model)

    def relative(self, path: Path) -> str:
        """A path as it is written in ids and messages: from the root, with forward slashes."""
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # another drive
            return path.as_posix()


def _read_settings(file: Path) -> Settings:
    if not file.is_file():
        return Settings()
    try:
        table = tomllib.loads(read_text(file)).get("tool", {}).get("testdriver", {})
    except tomllib.TOMLDecodeError as error:
        raise TestdriverError(f"{file} is not valid TOML: {error}. Mend that line.") from None
    if not isinstance(table, dict):
        raise TestdriverError(f"{file}: write the settings as a table, under [tool.testdriver].")
    try:
        return Settings.model_validate({key.replace("-", "_"): v for key, v in table.items()})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] != "extra_forbidden":
            raise TestdriverError(f"{file}: [tool.testdriver] {name}: {first['msg']}.") from None
        known = Settings.model_fields
        raise TestdriverError(
            f"{file}: [tool.testdriver] has no setting {name!r}.{did_you_mean(name, known)} "
            f"The settings are {', '.join(known)}."
        ) from None
