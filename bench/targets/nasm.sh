# shellcheck shell=bash
# An assembler with a preprocessor, whose keywords lie in hash tables.
unpack nasm
configure
timed make nasm
command_line nasm -f elf64 -o out.o @@
samples test/{elf64so,macro-defaults,struc,float,multisection,ifmacro,avx,time}.asm
