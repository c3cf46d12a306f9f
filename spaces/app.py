"""The page on a Hugging Face Space. `spaces.GPU` does nothing except on ZeroGPU."""

import spaces  # before anything that may touch CUDA

# isort: split
from dataclasses import replace

from signreenactor.ui.hosting import PUBLIC
from signreenactor.ui.page import build, serve

demo = build(replace(PUBLIC, gpu=spaces.GPU))

if __name__ == "__main__":
    serve(demo)
