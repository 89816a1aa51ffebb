from functools import partial

import trio
from trio.testing import wait_all_tasks_blocked

from pencilgames.server.net.handshakes import HandshakeQueue
from pencilgames.server.scheduler import Scheduler


async def test_handshakes_begin_in_order_but_for_those_whose_clients_may_soon_give_up(mock_clock):
    queue, begun = HandshakeQueue(Scheduler()), []
    names = "oldest", "old", "gone", "recent", "latest"
    steps = {name: partial(begun.append, name) for name in names}
    for name, wait in zip(names, (1, 3, 0, 0.1, 0.1), strict=True):
        queue.begin(steps[name])
        mock_clock.jump(wait)
    queue.withdraw(steps["gone"])
    async with trio.open_nursery() as nursery:
        queue.scheduler.start(nursery)
        await wait_all_tasks_blocked()
        nursery.cancel_scope.cancel()
    assert begun == ["recent", "latest", "old", "oldest"]
