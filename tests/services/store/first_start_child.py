"""Opens a new folder's store as an engine does, and kills itself before a step.

python first_start_child.py STEP FOLDER URL
"""

import sys

from upgrade_child import kill_before_step

from gamenight.bus.data_dir import DataDir
from gamenight.services.store.identity import open_store
from gamenight.services.store.sqlite import Sqlite

if __name__ == "__main__":
    step, folder, url = sys.argv[1:]
    if url:
        from gamenight.services.store.postgres import Postgres
    kill_before_step(int(step), Postgres if url else Sqlite)
    open_store(DataDir(folder), url).close()
