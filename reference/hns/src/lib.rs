//! Loads and checks HNS packages, and evaluates their programs without I/O.
