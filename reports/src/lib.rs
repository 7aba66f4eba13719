//! The report of a harnesscheck run, and its views.
