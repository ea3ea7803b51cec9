import subprocess
import sys

LOAD_EVERYTHING = """
import sys
sys.modules.update(scipy=None, matplotlib=None, psutil=None)

import inspect, pkgutil
from importlib import import_module
from lecture_lib import datasets

for function in filter(inspect.isfunction, map(vars(datasets).get, datasets.__all__)):
    function()
for module in pkgutil.iter_modules(datasets.__path__, "lecture_lib.datasets."):
    if module.ispkg:
        import_module(module.name).load()
print(datasets.two_groups().matrix[0, 1])
"""


def test_every_data_set_loads_without_scipy_and_matplotlib():
    assert subprocess.check_output([sys.executable, "-c", LOAD_EVERYTHING], text=True) == "1.0\n"
