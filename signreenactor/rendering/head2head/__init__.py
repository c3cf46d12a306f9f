"""The renderer of Neural Sign Reenactor, which is that of Head2Head++."""
