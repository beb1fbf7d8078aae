/* Makes inputs smaller and fewer: crashes keep their causes, and a corpus its coverage. */
#pragma once

#include "crashes/crash.h"
#include "crashes/replayer.h"

typedef struct {
  const char *from; /* the path of the input that it was made from */
  Bytes input;
  char *cause; /* NULL if it neither crashes nor hangs */
} Shrunk;

typedef Vec(Shrunk) Shrunken;

/* If every input is a crash, adds a shortened one for each cause. Otherwise they are a corpus, and
 * it adds a cover of that; or of one input, a shorter that covers as much. Shortening one takes at
 * most `seconds`. */
bool shrink_inputs(Crashes *inputs, Replayer *replayer, double seconds, Shrunken *results,
                   Error *error);
void shrunken_free(Shrunken *results);
