/* Inputs in memory. */
#pragma once

#include "base/vec.h"

/* A list that owns its inputs. */
typedef Vec(Bytes) InputList;

void input_list_add(InputList *list, const uint8_t *bytes, size_t size);
void input_list_free(InputList *list);
