/* Takes the detours out of an input that is already minimal.
 *
 * No single byte of {"":null,"":null} can go, yet {"":0} takes the same branches that matter, at a
 * third of the price. So this removes stretches wherever they start, and puts one plain byte in the
 * place of several. It takes some 50 runs for each byte, ten times what minimising does. */
#pragma once

#include "corpus/minimise.h"

/* The result is minimal again, unless the oracle calls a halt. */
void detours_remove(Bytes *input, Oracle *oracle, void *context);
