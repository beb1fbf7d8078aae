/* Entries that wait for their first visit: a binary heap, with the highest priority on top. */
#pragma once

#include "search/core/entry.h"

typedef struct {
  double priority;
  Entry *entry;
} Waiting;

/* A zeroed one is empty. */
typedef Vec(Waiting) Queue;

void queue_push(Queue *queue, Waiting waiting);
Entry *queue_pop(Queue *queue);
