/* Included before every file of the runtime. It keeps the runtime's variables apart from the
 * program's, which rerun.c puts back after each run. */
#pragma once

#pragma clang section bss = "byway_own_zeros" data = "byway_own_data"
