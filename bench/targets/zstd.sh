# shellcheck shell=bash
# A decompressor of entropy-coded data.
unpack libzstd
harness -Ilib -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 lib/common/*.c lib/decompress/*.c
