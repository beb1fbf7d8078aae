/* How a speller gets at the sources. */
#pragma once

#include "base/text.h"

/* Replaces `content` with a file's text, followed by a NUL, by its name in a line marker. */
typedef bool SourceReader(void *context, const char *file, Bytes *content);
