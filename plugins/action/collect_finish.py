"""Closes a collection run and says what it got."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..plugin_utils.collect.progress import closing_lines, say
from ..plugin_utils.collect.run import Run
from ..plugin_utils.common.handover import hand_over
from ._collecting import CollectAction


class ActionModule(CollectAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run = Run(Path(arguments["run"]))
        outcomes = run.finish()
        self.show("\n".join(closing_lines(run.language, outcomes, run.bundle, run.archive)))
        if any(run.dumps.glob(f"*_{run.bundle.name}.tar.gz")):
            self.show(say("dumps", run.language, path=run.dumps))
        problems = sum(problem is not None for problem in outcomes.values())
        hand_over("collect", "incomplete" if problems or not outcomes else "healthy")
        return {"bundle": str(run.bundle), "devices": len(outcomes), "problems": problems}
