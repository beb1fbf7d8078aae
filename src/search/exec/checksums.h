/* Learns which sites check checksums, so that candidates get past them, as in T-Fuzz and Redqueen.
 *
 * Nearly every change to an input breaks its checksum. So once a site is known to compare a field
 * with a sum over other bytes, the probe takes its passing side regardless. Only the few candidates
 * that show something new are then repaired (see concolic/repair.h). Threads may share this. */
#pragma once

#include "concolic/repair.h"

typedef struct Checksums Checksums;

/* `can_bypass` says whether the probe is able to. It is asked once for a site, under the lock. */
Checksums *checksums_new(const Sites *sites, bool (*can_bypass)(const Site *site));
void checksums_free(Checksums *checksums);

/* Whether the traced input takes the site's other side too, in a run of the probe. */
typedef bool TakesOtherSide(void *context, Bypass bypass);

/* Looks for such sites in a trace. Returns how many it began to bypass. */
unsigned checksums_learn(Checksums *checksums, const Trace *trace, TakesOtherSide *takes_other_side,
                         void *context);

/* Copies all of them, the lifted too. Each keeps its place from one call to the next. */
void checksums_list(Checksums *checksums, Bypasses *bypasses);

/* Notes how a repair went for the bypass at that place. A site whose inputs can seldom be repaired
 * was something else after all, and its bypass is lifted. */
void checksums_judge(Checksums *checksums, size_t place, bool was_repaired);

/* Forgets the evidence for sites that are not decided yet. */
void checksums_restart(Checksums *checksums);
