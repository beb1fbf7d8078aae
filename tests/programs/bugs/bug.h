/* Each program here has one bug, which a comment that starts "solved:" names as its report should.
 * With CORRECT defined as 1 it is its own correct twin, which comes as close as it may. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef CORRECT
#define CORRECT 0
#endif
