/* Keeps a program in its place, by the kernel's own means and without privileges.
 *
 * A confined process, and all that it starts, writes only in the places named, reaches no network
 * and signals only its own processes. It may read and run whatever its user may. Landlock sees to
 * files and signals, and a seccomp filter to what Landlock leaves open. Both are set up once,
 * before the program starts, so a fork server pays nothing for each run.
 *
 * This guards against accidents. It is not meant to hold a program that was written to get out. */
#pragma once

#include "base/error.h"

/* Whether the kernel can do all of that. */
bool confine_check(Error *error);

/* Returns a descriptor for rules that let a process write in `scratch` and in the folders and files
 * of `writable`, or -1. It is above those of the standard streams, and is closed by exec. */
int confine_make_rules(const char *scratch, const Strings *writable, Error *error);

/* Confines the calling process for good. It is async-signal-safe. On failure errno says why. */
bool confine_enter(int rules);
