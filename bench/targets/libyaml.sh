# shellcheck shell=bash
# A scanner and a parser of YAML, both state machines.
unpack libyaml
configure
timed make -C src
harness -Iinclude src/.libs/libyaml.a
