"""The `[bitcoin]` and `[litecoin]` tables of the settings file."""

from decimal import Decimal
from typing import Self

import httpx
from pydantic import Field, SecretStr, field_validator, model_validator

from cutcard_teller.chain import ChainSettings


class BitcoinSettings(ChainSettings):
    """Fee rates are in satoshis for each virtual byte."""

    fee_target_blocks: int = Field(default=3, ge=1, le=1008)
    fallback_fee_rate: Decimal | None = Field(default=None, gt=0)
    max_fee_rate: Decimal = Field(default=Decimal(300), gt=0, le=10_000)
    max_block_age_seconds: int | None = Field(default=None, ge=1)
    rpc_timeout_seconds: float = Field(default=120, gt=0)

    @field_validator("rpc_url")
    @classmethod
    def _of_a_node(cls, secret: SecretStr) -> SecretStr:
        form = "write it as http://USER:PASSWORD@HOST:PORT, and percent-encode any / ? or # in the password"
        try:
            url = httpx.URL(secret.get_secret_value().strip())
        except httpx.InvalidURL:
            raise ValueError(form) from None
        if url.path.startswith("/wallet/"):
            raise ValueError("leave out /wallet/..., since the teller makes a wallet of its own")
        if (
            url.scheme not in ("http", "https")
            or not url.host
            or url.query
            or url.fragment
            or "@" in url.path
        ):
            raise ValueError(form)
        return SecretStr(secret.get_secret_value().strip())

    @model_validator(mode="after")
    def _with_a_usable_fallback(self) -> Self:
        if self.fallback_fee_rate and self.fallback_fee_rate > self.max_fee_rate:
            raise ValueError("fallback_fee_rate is above max_fee_rate")
        return self
