"""Exporting a cartridge, and changing its SAVE zone."""
