/* How the tool reads the build with sanitizers. Its DESCRIPTOR_SEEN is a log, in which each job's
 * reports follow a mark with the job's index. */
#pragma once

/* Set in its environment when the tool starts it. */
#define REPLAY_VARIABLE "BYWAY_REPLAY"
#define REPLAY_WITH_LEAKS "leaks" /* as its value, has each run checked for leaks */

#define REPLAY_MARK "\n\001byway job "
