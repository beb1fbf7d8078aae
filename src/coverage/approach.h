/* For each side of a branch that no input takes, a few of the inputs that came to the branch. */
#pragma once

#include <stdint.h>

enum { CLOSEST_COUNT = 3, SAMPLE_COUNT = 5 };

/* An input with its rank, of which lower is better. 0 is none. */
typedef uint64_t Ranked;

/* Zeroed at first. What it ends as does not depend on the order of the inputs. */
typedef struct {
  Ranked closest[CLOSEST_COUNT]; /* by the distance between what was compared, then by size */
  Ranked sample[SAMPLE_COUNT];   /* by chance, as the closest tend to be alike */
  uint64_t longest;              /* the size of the largest input that came */
} Approach;

/* `mark` is the run's for the side. */
void approach_add(Approach *approach, uint32_t input, uint64_t size, uint8_t mark);

/* Fills `inputs` with distinct numbers, the closest first, and returns how many. */
unsigned approach_inputs(const Approach *approach, uint32_t inputs[CLOSEST_COUNT + SAMPLE_COUNT]);
