"""Proofs of a namespace or of a level, and the AgentCard that advertises them."""
