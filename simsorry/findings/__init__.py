"""What questions and reports find. One module holds a finding's data, its measuring, its sentences and its JSON.

To add a finding, write a module here with a subclass of `base.Finding` and a function that measures it. Marked with
`@method`, the function can be named by an entry of `answers/questions.toml`. Marked with `@topic`, it can be listed in
`TOPICS` of `answers/balance.py`, and becomes a section of the report.
"""

import importlib
import pkgutil

# A module registers its methods when it is imported, so no list of the modules has to be kept.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
