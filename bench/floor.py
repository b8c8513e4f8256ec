"""The floor: bare FastAPI requests and RSA-3072 signatures, on the server and loop that Cutcard uses.

python -m bench.floor PORT
"""

import sys

import uvicorn
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from fastapi import FastAPI, Request

app = FastAPI()
_KEY = rsa.generate_private_key(65537, 3072)
_PSS = padding.PSS(padding.MGF1(hashes.SHA256()), 32)


@app.post("/bare")
async def bare(request: Request) -> dict[str, int]:
    return {"members": len(await request.json())}


@app.post("/signed")
async def signed(request: Request) -> dict[str, str]:
    return {"signature": _KEY.sign(await request.body(), _PSS, hashes.SHA256()).hex()}


@app.get("/readyz")
async def ready() -> bool:
    return True


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), access_log=False, log_level="warning")
