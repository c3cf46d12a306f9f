"""What can be trained. It imports nothing, so that `--help` stays quick."""

RENDERERS = {"puppet": "Puppet", "head2head": "Head2Head, as in the paper (best with a GPU)"}
PRESETS = ("cpu", "gpu")
