"""Steps that several tests take."""

from cutcard.recovery.sweep import sweep_seats

ROTATE = "/v1/house/keys/rotate"
UNFREEZE = "/v1/reconciliation/unfreeze"
ALL_DUTIES = {"confirmed": ["withdrawals", "deposits", "keys", "exclusions"]}


async def rotate(api, kind, leaked=False):
    key = (await api.post("/v1/house/keys", {"kind": kind}))["key"]
    await api.post(ROTATE, {"kind": kind, "key": key, "leaked": leaked})
    return key


async def sweep(house):
    while await sweep_seats(house):
        pass


async def delete_unneeded_files(api, folder):
    unneeded = [key["file"] for key in (await api.get("/v1/house/keys"))["keys"] if not key["needed"]]
    for name in unneeded:
        (folder / name).unlink()
    return len(unneeded)


async def unfreeze(api):
    return await api.post(UNFREEZE, ALL_DUTIES)
