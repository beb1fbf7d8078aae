/* Keeps what took long to work out about a program. The cache tells programs and versions of byway
 * apart; `key` must hash all else that the result depends on. */
#pragma once

#include "program/program.h"

bool memo_find(const Program *program, uint64_t key, Bytes *content);

/* If it cannot be stored, it is only worked out again next time. */
void memo_store(const Program *program, uint64_t key, Bytes *content);

/* An entry is written and read a piece at a time. The cache has checked it, and this version of
 * byway wrote it, so a reader need not. */
static inline void memo_put(Bytes *content, const void *data, size_t size) {
  vec_append(content, data, size);
}

static inline void memo_take(const uint8_t **at, void *data, size_t size) {
  memcpy(data, *at, size);
  *at += size;
}
