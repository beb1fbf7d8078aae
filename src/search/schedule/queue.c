#include "search/schedule/queue.h"

#include <assert.h>

void queue_push(Queue *queue, Waiting waiting) {
  vec_push(queue, waiting);
  size_t at = queue->count - 1;
  for (; at && queue->items[(at - 1) / 2].priority < waiting.priority; at = (at - 1) / 2)
    queue->items[at] = queue->items[(at - 1) / 2];
  queue->items[at] = waiting;
}

Entry *queue_pop(Queue *queue) {
  assert(queue->count);
  Entry *top = queue->items[0].entry;
  Waiting last = vec_pop(queue);
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
    child +=
        child + 1 < queue->count && queue->items[child + 1].priority > queue->items[child].priority;
    if (queue->items[child].priority <= last.priority)
      break;
    queue->items[at] = queue->items[child];
  }
  queue->items[at] = last;
  return top;
}
