/* Remarks for the user that are no errors. Like those, they travel up to the command. */
#pragma once

#include "base/text.h"

/* `notify` may be NULL. */
void notify_format(void (*notify)(const char *message), const char *format, ...) PRINTF_LIKE(2);
