# shellcheck shell=bash
# Filters repeated lines. Nearly all of its code lies behind options.
core_utility uniq
