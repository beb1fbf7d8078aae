/* Included before every file of the runtime. It keeps the runtime's variables apart from the
 * program's, which rerun.c puts back after each run. */
#pragma once

#pragma clang section bss = "byway_own_zeros" data = "byway_own_data"

extern char __start_byway_own_zeros[], __stop_byway_own_zeros[];
extern char __start_byway_own_data[] __attribute__((weak)),
    __stop_byway_own_data[] __attribute__((weak));

/* For a variable that belongs to the run, and so goes into a snapshot with the program's. */
#define GUEST_RUN_STATE __attribute__((section(".data")))
