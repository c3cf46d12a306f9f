"""Finding and opening the target that a visitor named, within what the hosting allows."""

from pathlib import Path

from signreenactor.rendering.signer import Signer
from signreenactor.target.folder import open_folder
from signreenactor.target.hub_id import named_as, parse_hub_id
from signreenactor.target.store import find_target
from signreenactor.ui import fields
from signreenactor.ui.hosting import Hosting
from signreenactor.ui.run import Run
from signreenactor.ui.zero_gpu import LentGpu, LentGpuSigner, has_network


class Signers:
    def __init__(self, hosting: Hosting) -> None:
        self.hosting = hosting
        self._gpu = LentGpu(hosting.gpu) if hosting.gpu else None

    def find(self, run: Run, name: str) -> Path:
        """What a public page fetches is among the visit's files, so that no disk fills up."""
        if not self.hosting.public:
            return find_target(fields.as_path(name) if name.startswith("~") else name)
        if not parse_hub_id(name):
            return find_target(name, public=True)
        cache = run.visit.memory.get(name) or run.new_folder()
        folder = find_target(name, public=True, cache_dir=cache)
        run.visit.memory[name] = cache
        return folder

    def open(self, run: Run, name: str) -> Signer:
        folder = self.find(run, name)
        with named_as(name, folder):
            signer = open_folder(folder)
        if self._gpu is None or not has_network(folder):
            return signer
        return LentGpuSigner(folder, signer, self._gpu)
