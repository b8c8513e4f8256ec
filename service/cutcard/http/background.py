"""Runs every subject's background work for as long as a node serves."""

from contextlib import AbstractAsyncContextManager
from functools import partial

from cutcard.base.jobs import repeat
from cutcard.base.settings import check_every_setting
from cutcard.base.tasks import running
from cutcard.house.house import House
from cutcard.subjects import edge_modules

_RESTART_AFTER_S = 5.0


def background_work(house: House) -> AbstractAsyncContextManager[None]:
    workers = edge_modules("worker").values()
    check_every_setting()
    jobs = [repeat(worker.__name__, partial(worker.run, house), _RESTART_AFTER_S) for worker in workers]
    return running(*jobs)
