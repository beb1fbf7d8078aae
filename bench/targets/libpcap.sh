# shellcheck shell=bash
# Packet captures and their filters.
unpack libpcap
configure --without-libnl --disable-{dbus,rdma}
timed make
harness -I. libpcap.a
