/* A view of an array of nodes, such as one trace. */
#pragma once

#include "abi/node.h"

#include <stddef.h>

/* Node 0 is unused. A byte of the input is one node, however often it is read. */
typedef struct {
  const Node *nodes;
  uint32_t node_count;
  const NodeTable *tables;
  uint32_t table_count;
  const uint8_t *input; /* that the nodes' values were computed from */
  uint32_t input_size;
} Formula;
