/* The code that a program's fixed settings leave open.
 *
 * A side that wants a bit set, in a flag, a mask or a pointer, is shut unless open code can set
 * that bit; one that wants a certain number, unless open code can hand it on. Open code is what the
 * corpus ran, and all that it leads to by sides that are not shut. So an option that the harness
 * never passes shuts the code that would store it, and in turn each test of what that would have
 * stored. It does not see all writes through pointers: it is evidence, to be checked against
 * traces. */
#pragma once

#include "coverage/coverage.h"
#include "model/cfg/origins.h"

typedef struct Settings Settings;

Settings *settings_new(const Coverage *coverage);
void settings_free(Settings *settings);

const OriginIndex *settings_origins(const Settings *settings);

bool settings_open_side(const Settings *settings, uint32_t side);
bool settings_open_code(const Settings *settings, LLVMValueRef instruction);

/* For a side that wants a bit set: code that sets it and has never run, or NULL. For an open side,
 * that is open code. */
LLVMValueRef settings_find_setter(Settings *settings, uint32_t side);
