"""What every target has as a diffusers model."""

from typing import Any

from diffusers.configuration_utils import ConfigMixin
from diffusers.models.modeling_utils import ModelMixin

from signreenactor.rendering.formats import FORMAT, Arrays, checksum


class StoredTarget(ModelMixin, ConfigMixin):  # type: ignore[misc]
    def arrays(self) -> Arrays:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        if self.config["format_version"] == FORMAT:
            self.register_to_config(_checksum=checksum(self.arrays()))
        super().save_pretrained(*args, **kwargs)
