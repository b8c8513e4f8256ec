"""The `[ethereum]` table of the settings file."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated

from eth_utils.address import is_checksum_formatted_address, to_checksum_address
from pydantic import AfterValidator, Field, SecretStr, field_validator

from cutcard_teller.chain import Amount, ChainSettings, CurrencySettings, Nets

MAIN_CHAIN_ID = 1


def _in_checksum_case(text: str) -> str:
    if not re.fullmatch("0x[0-9a-fA-F]{40}", text):
        raise ValueError("write an address as 0x and 40 hex digits")
    address = to_checksum_address(text)
    if is_checksum_formatted_address(text) and text != address:
        raise ValueError("the address fails its checksum, so copy it again")
    if int(address, 16) == 0:
        raise ValueError("nobody can spend from the zero address")
    return address


Address = Annotated[str, AfterValidator(_in_checksum_case)]


class EthereumCurrencySettings(CurrencySettings):
    contract: Address | None = None
    least_sweep: Amount | None = None


class EthereumSettings(ChainSettings):
    currencies: Mapping[str, EthereumCurrencySettings] = Field(min_length=1)
    cold_address: Address | None = None
    chain_id: int = Field(default=MAIN_CHAIN_ID, ge=1)
    max_fee_gwei: Decimal = Field(default=Decimal(200), gt=0)
    max_gas: int = Field(default=250_000, ge=100_000)
    max_block_age_seconds: int | None = Field(default=None, ge=1)
    rpc_timeout_seconds: float = Field(default=60, gt=0)

    @field_validator("rpc_url")
    @classmethod
    def _over_http(cls, url: SecretStr) -> SecretStr:
        if not url.get_secret_value().lower().startswith(("http://", "https://")):
            raise ValueError("the node's URL must begin with http:// or https://")
        return url

    def require_nets(self, nets: Nets) -> None:
        if nets == "main" and self.chain_id != MAIN_CHAIN_ID:
            raise ValueError(f"ethereum.chain_id must be {MAIN_CHAIN_ID} on main nets")
        if nets == "test" and self.chain_id == MAIN_CHAIN_ID:
            raise ValueError("ethereum.chain_id must name a test chain on test nets, such as anvil's 31337")
