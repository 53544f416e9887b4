#!python
"""The `auricle` command of a wheel: starts the program that is kept in the package."""

import os
import sys
from importlib.machinery import PathFinder

# Neither the package nor pathlib is imported, because either would slow every start.
package = PathFinder.find_spec("auricle")
assert package and package.origin, "the auricle package is not installed"
os.execv(package.origin.removesuffix("__init__.py") + "auricle", sys.argv)
