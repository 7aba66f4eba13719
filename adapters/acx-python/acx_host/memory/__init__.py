"""Memory records outside a cartridge: fingerprints, the merge and the import (§7)."""
