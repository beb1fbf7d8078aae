# shellcheck shell=bash
# Sorts lines. Nearly all of its code lies behind options.
core_utility sort
