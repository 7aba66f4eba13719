//! Loads the harnesscheck corpus, drives an adapter and judges what it did.
