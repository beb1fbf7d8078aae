/* The options of every command that runs the program. */
#pragma once

#include "cli/command.h"
#include "run/launch.h"

/* The rows of an OPTION_GROUP that fills a Limits. */
extern const Option limits_options[];
