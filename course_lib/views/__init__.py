"""Figures and explorers. Python draws and computes; one small player moves the parts."""
