"""`python -m signreenactor`, for where the command is not on the path."""

import sys

from signreenactor.cli import main

sys.exit(main())
