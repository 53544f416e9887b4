class InputError(ValueError):
    """Input or an option that you can put right. The command's exit status would be 2."""

    __module__ = "auricle"


class TrustWarning(UserWarning):
    """A reason to doubt a result. It is in the result's `warnings` too."""

    __module__ = "auricle"
