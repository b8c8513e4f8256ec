"""The floor: bare FastAPI requests, RSA-3072 signatures and Ed25519 checks, on Cutcard's server and loop.

python -m bench.floor PORT
"""

import sys

import uvicorn
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ed25519, padding, rsa
from fastapi import FastAPI, Request

app = FastAPI()
_KEY = rsa.generate_private_key(65537, 3072)
_PSS = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
_PLAYER = ed25519.Ed25519PrivateKey.generate()
_PLAYER_KEY = _PLAYER.public_key()
_STATEMENT = b"about as long as a signed bet " * 12
_PLAYER_SIGNATURE = _PLAYER.sign(_STATEMENT)


@app.post("/bare")
async def bare(request: Request) -> dict[str, int]:
    return {"members": len(await request.json())}


@app.post("/signed")
async def signed(request: Request) -> dict[str, str]:
    return {"signature": _KEY.sign(await request.body(), _PSS, hashes.SHA256()).hex()}


@app.post("/checked-and-signed")
async def checked_and_signed(request: Request) -> dict[str, str]:
    _PLAYER_KEY.verify(_PLAYER_SIGNATURE, _STATEMENT)
    return await signed(request)


@app.get("/readyz")
async def ready() -> bool:
    return True


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), access_log=False, log_level="warning")
