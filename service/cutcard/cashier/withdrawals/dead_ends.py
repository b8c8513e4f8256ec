"""Well-formed addresses that nobody can spend from, or anybody can, as far as the address alone shows it."""

from cryptography.hazmat.primitives.asymmetric import ec

from cutcard.cashier.withdrawals.addresses import Destination

# No search for a key or a script finds a hash with such a run: it would take 2^80 tries.
_RUN_OF_ZEROS = bytes(10)

# By payload, since one that nobody has the key to is as dead on the other networks.
_TOKEN_CONTRACTS = {
    "dac17f958d2ee523a2206206994597c13d831ec7": "USDT",
    "a614f803b6fd780986a42c78ec9c7f77e6ded13c": "USDT",  # On Tron: TR7NHqje…
    "1f9840a85d5af5bf1d1762f925bdaddc4201f984": "UNI",
    "4d224452801aced8b2f0aebe155379bb5d594381": "APE",
    "d533a949740bb3306d119cc777fa900ba034cd52": "CRV",
}
_BURNS = {
    "ff" * 20,
    "ff" * 32,
    "ee" * 20,  # Stands for ether itself in many contracts.
    "dead" * 10,
    "dead000000000000000042069420694206942069",
    "759d6677091e973b9e9d99f19c68fbf43e3f05f9",  # 1BitcoinEater…
    "818895f3dc2c178629d3d2d8fa3ec4a3f8179821",  # 1Counterparty…
    "5f0d49feb9842f4ef958d1a2f69a776ce17f2808",  # DDogeparty…
    "77944d19c052b73ee2286823aa83f8138cb7032f",  # Tron's black hole, TLsV52sR…
    "50929b74c1a04954b78b4b6035e97a5e078a5a0f28ec96d547bfee9ace803ac0",  # BIP 341's point with no key.
}
_HASH_OF_NOTHING = "b472a266d0bd89c13706a4132ccfb16f7c3b9fcb"
# What a faulty wallet shows when its public key is empty or all zeros.
_MISSING_KEYS = {
    _HASH_OF_NOTHING,
    "9f7fd096d37ed2c0e3f7f0cfc924beef4ffceb68",
    "29cfc6376255a78451eeb4b129ed8eacffa2feef",
    "3b4df4363caa9e3bd9da58020d3080be8230a4ae",
    "dcc703c0e500b653ca82273b7bfad8045d85a470",
    "3f17f1962b36e491b30a40b2405849e597ba5fb5",
}
# The empty script and OP_TRUE, each as P2SH, as P2WSH inside P2SH, and as P2WSH.
_OPEN_SCRIPTS = {
    _HASH_OF_NOTHING,
    "62426ef7c71e744780d9d7540573e736105fad1c",
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "da1745e9b549bd0bfa1a569971c77eba30cd5a4b",
    "72c44f957fc011d97e3406667dca5b1c930c4026",
    "4ae81572f06e1b88fd5ced7a1a000945432e83e1551e6f721ee9c00b8cc33260",
}


def why_lost(destination: Destination) -> str | None:
    """Why money sent there would be lost. None where the address shows no reason."""
    kind, payload = destination.kind, destination.payload.hex()
    if kind == "undefined witness":
        return "its witness version or length has no rules yet, so anybody could take what is sent there"
    if payload in _OPEN_SCRIPTS and kind in ("p2sh", "p2wsh"):
        return "its script asks for no key, so anybody could take what is sent there"
    if token := _TOKEN_CONTRACTS.get(payload):
        return f"it is the contract of {token} itself, so nobody could spend what is sent there"
    if payload in _BURNS or _RUN_OF_ZEROS in destination.payload:
        return "it is a zero, burn or system address, so nobody could spend what is sent there"
    if payload in _MISSING_KEYS or (kind == "p2tr" and not _is_key(destination.payload)):
        return "it was made from no valid key, so nobody could spend what is sent there"
    return None


def _is_key(x_coordinate: bytes) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256K1(), b"\x02" + x_coordinate)
    except ValueError:
        return False
    return True
