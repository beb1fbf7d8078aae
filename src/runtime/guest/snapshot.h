/* Starts each run where it first touches its input, from a snapshot of the process.
 *
 * Until then every run does the same: it parses its options, fills its tables, or builds an
 * interpreter. That is its *prelude*. One run is watched to find where its prelude ends, and its
 * memory is saved there. Each later run copies that back, and goes on from there with its own
 * input. It counts what the prelude counted, so the tool cannot tell it from a whole run.
 *
 * snapshot.c decides, prelude.c sees to the kernel's side, and image.c to memory. */
#pragma once

#include "runtime/guest/guest.h"

/* prelude.c */
/* Calls __byway_snapshot_touch before the first system call whose result depends on the input, or
 * whose effect a snapshot would not hold. Returns false if the system cannot do that. */
bool __byway_prelude_watch(void);
void __byway_prelude_unwatch(void);
/* Notes how the descriptors stand, and makes them stand so again. */
void __byway_prelude_save(void);
bool __byway_prelude_restore(void);

/* image.c */
/* Saves all private memory but the runtime's own, and of the stack what lies from `low` to `high`.
 * Returns false if that is more than `limit` bytes. */
bool __byway_image_save(char *low, char *high, size_t limit);
/* Returns false if a mapping of the image is gone. */
bool __byway_image_restore(void);
/* The caller must have moved below `low`. */
void __byway_image_restore_stack(void);
