"""The artifacts in a cartridge: its identity, package spec, skills, capabilities and memory."""
