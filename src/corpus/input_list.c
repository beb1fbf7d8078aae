#include "corpus/input_list.h"

void input_list_add(InputList *list, const uint8_t *bytes, size_t size) {
  Bytes copy = {0};
  vec_append(&copy, bytes, size);
  vec_push(list, copy);
}

void input_list_free(InputList *list) {
  vec_each (input, list)
    vec_free(input);
  vec_free(list);
}
