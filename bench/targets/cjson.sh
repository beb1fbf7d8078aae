# shellcheck shell=bash
# A small parser of JSON, written by recursive descent.
unpack cjson
harness -I. cJSON.c
