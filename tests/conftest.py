import os

import platformdirs

# Some tests move the home folder, which would otherwise compile the engine again there.
os.environ.setdefault("CITADELS_CACHE_DIR", platformdirs.user_cache_dir("citadels-env"))
