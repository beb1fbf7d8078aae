# shellcheck shell=bash
# Nine planted faults, for bench/parts. The harness is all of it.
harness
