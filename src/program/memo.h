/* Keeps what took long to work out about a program. The cache tells programs and versions of byway
 * apart; `key` must hash all else that the result depends on. */
#pragma once

#include "program/program.h"

bool memo_find(const Program *program, uint64_t key, Bytes *content);

/* If it cannot be stored, it is only worked out again next time. */
void memo_store(const Program *program, uint64_t key, Bytes *content);
