# shellcheck shell=bash
# Dumps a file as numbers. Nearly all of its code lies behind options.
core_utility od
