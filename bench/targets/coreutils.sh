# shellcheck shell=bash
# No single target: bench/programs and bench/wrapper use its programs and its build.
unpack coreutils
FORCE_UNSAFE_CONFIGURE=1 configure # which otherwise refuses to run as root
timed make
