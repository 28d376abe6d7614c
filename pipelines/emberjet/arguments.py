"""The `args` of a [[catalyst]] table."""

import argparse
import math
from typing import NoReturn

from paraview import catalyst

import emberjet


class Arguments(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog=emberjet.loading.images.name, add_help=False)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"args: {message}\n{self.format_usage().strip()}")

    def add_flame_temperature(self) -> None:
        self.add_argument("--flame-temperature", type=positive, default=1800, metavar="K")

    def read(self) -> argparse.Namespace:
        return self.parse_args([word for argument in catalyst.get_args() for word in argument.split()])


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return float(text)
