"""What worlds, solutions, runs and studies offer to notebooks."""


class Drawable:
    pass
