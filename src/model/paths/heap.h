/* A priority queue of numbers: the one with the least key comes first. A zeroed Heap is empty. */
#pragma once

#include "base/vec.h"

typedef struct {
  double key;
  uint32_t item;
} HeapItem;

typedef Vec(HeapItem) Heap;

static inline void heap_push(Heap *heap, HeapItem added) {
  size_t at = heap->count;
  vec_push(heap, added);
  for (; at && heap->items[(at - 1) / 2].key > added.key; at = (at - 1) / 2)
    heap->items[at] = heap->items[(at - 1) / 2];
  heap->items[at] = added;
}

static inline HeapItem heap_pop(Heap *heap) {
  HeapItem top = heap->items[0], last = vec_pop(heap);
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
    child += child + 1 < heap->count && heap->items[child + 1].key < heap->items[child].key;
    if (heap->items[child].key >= last.key)
      break;
    heap->items[at] = heap->items[child];
  }
  heap->items[at] = last;
  return top;
}
