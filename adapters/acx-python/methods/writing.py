"""Exporting a cartridge, and changing one."""
