/* What the wrapper and the library that it preloads into clang agree on. */
#pragma once

/* Holds two descriptors, with a space between: the job's and the text's (see cc/twin.h). */
#define TWIN_VARIABLE "BYWAY_TWIN"
