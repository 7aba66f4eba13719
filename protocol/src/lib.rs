//! The wire formats of harnesscheck: adapter messages and DSSE envelopes.
