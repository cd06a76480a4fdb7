"""The pools: who computes when."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from bellmaze.progress import report, wait_until
from bellmaze.web.workers import Pool, PooledJob, Usage


def play(scene):
    with ThreadPoolExecutor(1) as thread:  # the browser tests leave an event loop in this one
        return thread.submit(asyncio.run, asyncio.wait_for(scene, 20)).result()


def test_a_job_that_waits_takes_up_no_place():
    async def scene():
        pool = Pool(1, turn=60)
        other_ran = Event()
        await asyncio.gather(pool(lambda: wait_until(other_ran.wait, "Waiting")), pool(other_ran.set))
        return pool._free

    assert play(scene()) == 1


def test_long_work_moves_out_of_the_pool_for_short_work():
    def toil():
        begun.set()
        while True:
            report("Toiling")

    async def scene():
        slow = Pool(1, turn=0.001)
        quick = Pool(1, turn=0.001, overflow=slow)
        job = PooledJob()
        toiling = asyncio.ensure_future(quick(toil, job))
        await asyncio.to_thread(begun.wait)
        answers = await quick(lambda: "step"), await slow(lambda: "opening")
        toiling.cancel()
        return answers, job._pool is slow

    begun = Event()
    assert play(scene()) == (("step", "opening"), True)


def test_a_free_place_goes_to_whoever_has_computed_least():
    async def scene():
        pool = Pool(1, turn=60)
        pool.enter(PooledJob())
        order = []
        jobs = []
        for seconds in 30, 0, 900:
            job = PooledJob()
            job.usage = Usage()
            job.usage.add(seconds)
            jobs.append(asyncio.ensure_future(pool(lambda seconds=seconds: order.append(seconds), job)))
        while len(pool._queue) < len(jobs):
            await asyncio.sleep(0.001)
        pool.leave()
        await asyncio.gather(*jobs)
        return order

    assert play(scene()) == [0, 30, 900]
