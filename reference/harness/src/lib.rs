//! The reference Harness runtime of harnesscheck, on SQLite.
