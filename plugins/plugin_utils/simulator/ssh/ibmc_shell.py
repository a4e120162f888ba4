"""The restricted shell of an iBMC."""

from __future__ import annotations

from ..devices import Bmc
from ..render import ibmc
from .audit import Audit
from .terminal import Terminal

PROMPT = "iBMC:/->"
BANNER = f"{'*' * 60}\nSimulated iBMC. Use is restricted to <authorised> staff.\n{'*' * 60}\n"


class IbmcShell(Terminal):
    PAGE_LINES = 20
    PAGER = "Input 'q' to quit:"

    def __init__(self, bmc: Bmc, audit: Audit, started_at: float) -> None:
        super().__init__(bmc, audit, started_at)
        self._bmc = bmc

    async def converse(self) -> None:
        if self.quirks.banner:
            self.write(BANNER)
        while True:
            line = await self.read_line(PROMPT)
            command = " ".join(line.split())
            if not command:
                continue
            known = command in ibmc.QUERIES or command == "exit"
            self.note("command", via="shell", command=line, result="accepted" if known else "refused")
            if command == "exit":
                return
            await self.show(command, ibmc.answer(self._bmc, command, self.clock), paged=command in ibmc.PAGED)

    async def turn_page(self) -> int:
        key = await self.read_key()
        while key not in b"\rqQ\x03":
            key = await self.read_key()
        self.write("\n")
        return self.PAGE_LINES if key == ord("\r") else 0
