"""The built-in names. Each module has a dict `BUILTINS`, and is imported when one is first used.

A function there takes a `Site` and then the arguments, under the names that certificates use.
"""

from functools import cache
from importlib import import_module

from pycheck.checker.values import Builtin, Value

_MODULES = {
    "elementary": "exp log ln sqrt abs floor ceil mod true false Real Int Nat ℝ ℤ ℕ",
    "aggregates": "sum prod min max integral len factorial binomial",
    "models": "mdp horizon states actions reward transition MDP",
    "random_models": "random_mdp",
    "policies": "uniform optimal policy_iteration npg policy prob Policy",
    "policy_values": "V Q Vstar Qstar gap advantage occupancy logit",
    "long_run": "gain hitting_time diameter",
    "load": "load",
    "witnesses": "witness",
    "packing": "packed",
    "histories": "expectation likelihood steps state_at action_at reward_at",
}
NAMES = {name: module for module, names in _MODULES.items() for name in names.split()}


@cache
def builtin(name: str) -> Value:
    value = import_module(f"{__name__}.{NAMES[name]}").BUILTINS[name]
    return Builtin(name, value) if callable(value) else value
