"""The settings that every node has. Each is also an environment variable, `CUTCARD_` and its name."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AnyUrl,
    Field,
    HttpUrl,
    SecretStr,
    StringConstraints,
    UrlConstraints,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from cutcard.base.errors import SetupError


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CUTCARD_", env_ignore_empty=True, frozen=True)


class Settings(EnvironmentSettings):
    data_dir: Path = Path("data")
    keys_dir: Path = Path("keys")
    tables: Path | None = None
    demo: bool = False
    test_nets: bool = False
    sign_up: bool = False
    sign_up_url: HttpUrl | None = None
    terms: Path | None = None
    brand_name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)] = (
        "Cutcard"
    )
    logo: Path | None = None
    support_url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=["https", "http", "mailto"])] | None = None
    operator_key: Annotated[SecretStr, Field(min_length=32)] | None = None
    database_url: SecretStr | None = None
    database_connections: int = Field(10, ge=2, le=200)
    redis_url: SecretStr | None = None

    @field_validator("database_url")
    @classmethod
    def _names_postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgresql://", "postgres://")):
            raise ValueError("must begin postgresql://, or be unset for SQLite")
        return url


SettingsT = TypeVar("SettingsT", bound=EnvironmentSettings)


def read_settings(kind: type[SettingsT], **options: Any) -> SettingsT:
    """Reads the environment, with the options that are not None on top. No value is ever quoted."""
    try:
        return kind(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = (f"CUTCARD_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise SetupError("; ".join(faults)) from None


def check_every_setting() -> None:
    """Reads every imported subject's settings, so that a mistake stops the start and not a later request."""
    for kind in EnvironmentSettings.__subclasses__():
        read_settings(kind)
