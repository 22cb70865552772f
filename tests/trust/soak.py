"""For a longer hunt through random histories: SOAK=20 pytest tests/trust."""

import os

SOAK = int(os.environ.get("SOAK", "1"))
