"""Everything to do with nbgrader: its configuration, its gradebook and its converters.

nbgrader takes seconds to import, so the modules are of two kinds.

- `api`, `config`, `paths` and `publish` import it. Other modules import those only inside the
  function that needs them.
- The rest do not. They read and write the gradebook's `tables` directly, and turn to `api` only
  to create a gradebook or to follow settings that an instructor has added.
"""
