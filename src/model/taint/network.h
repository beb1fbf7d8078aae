/* A network along whose links pointers and input flow: an inclusion-based points-to analysis, and
 * on its result a taint analysis. Neither knows of order or of calling context.
 *
 * A cell stands for a value, or for the contents of memory. An object is a piece of memory and has
 * two cells: what was written to it as plain bytes, and what reading it as plain bytes would see,
 * which also covers what was written to its fields. Keeping them apart lets a struct be copied, or
 * hashed, without one field's input spreading to the others. */
#pragma once

#include "model/sets.h"

/* Cell 0 is nothing: links from and to it are dropped. */
typedef uint32_t CellId;

/* How far a cell follows from the input. Only pointers stop short of TAINT_DATA. */
typedef enum {
  TAINT_NONE,
  TAINT_NULLNESS, /* the input decides whether it is NULL */
  TAINT_CHOICE,   /* the input decides which of several things it points to */
  TAINT_DATA,
} Taint;

/* What a link lets through. */
typedef struct {
  bool pointers;
  uint8_t needs; /* the least Taint that passes */
  uint8_t gives; /* the greatest that comes out */
} Passage;

typedef enum { READ_SEEN, READ_WRITTEN, WRITE_WRITTEN, WRITE_SEEN, ACCESS_COUNT } Access;

typedef struct Network Network;

Network *network_new(void);
void network_free(Network *network);

/* A new cell. Any taint that reaches a number becomes TAINT_DATA. */
CellId network_cell(Network *network, bool is_number);

/* A new object. The result is the cell of its address, which points to it alone. */
CellId network_object(Network *network, bool is_read_only);

bool network_is_address(const Network *network, CellId cell);

void network_link(Network *network, CellId from, CellId to, Passage passage);

/* A cell that is fed by, or feeds, one of the two cells of each object that `pointer` points to. */
CellId network_access(Network *network, CellId pointer, Access access);

/* Lets pointers flow as far as they can. More links may be added afterwards. */
void network_settle(Network *network);

/* Adds the addresses of the objects that a settled cell points to. */
void network_pointees(const Network *network, CellId pointer, Indices *addresses);

/* Lets input flow from `source` as far as it can. More links may be added afterwards. */
void network_spread(Network *network, CellId source);
Taint network_taint(const Network *network, CellId cell);
