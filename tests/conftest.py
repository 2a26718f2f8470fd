import os
from pathlib import Path

# The commands that tests start use this checkout too, not an older copy that is installed.
os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
