"""Where tracked and cropped footage is kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path

EDITION = "footage-2"  # a new name sets aside what an earlier tracker or crop made


def cache_home() -> Path:
    """It holds the actor's pictures, so only its owner may open it."""
    home = Path(os.environ.get("SIGNREENACTOR_CACHE") or user_cache_path("signreenactor"))
    folder = home.expanduser() / EDITION
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder
