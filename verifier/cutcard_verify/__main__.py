"""`python -m cutcard_verify` is `cutcard-verify`."""

import sys

from cutcard_verify.cli import main

sys.exit(main())
