/* A worklist solver for network.h. An object is known by the cell of its address, and the two cells
 * after that are its contents. */
#include "model/taint/network.h"

typedef struct {
  CellId to;
  uint32_t next; /* the cell's next link, or 0 */
  Passage passage;
} Link;

typedef struct {
  SetId pointees;
  SetId connected; /* those of them that its accesses have been linked to */
  uint32_t first_link;
  CellId accesses[ACCESS_COUNT];
  uint8_t taint;
  bool is_number, is_address, is_read_only, is_pending;
} Cell;

struct Network {
  Vec(Cell) cells;
  Vec(Link) links;
  Sets sets;
  Indices pending;
};

static const Passage everything = {true, TAINT_NULLNESS, TAINT_DATA};

static Cell *cell_at(const Network *network, CellId cell) {
  return &network->cells.items[cell];
}

Network *network_new(void) {
  Network *network = memory_new(1, sizeof *network);
  vec_resize(&network->cells, 1);
  vec_resize(&network->links, 1);
  return network;
}

void network_free(Network *network) {
  vec_free(&network->cells);
  vec_free(&network->links);
  sets_free(&network->sets);
  vec_free(&network->pending);
  free(network);
}

CellId network_cell(Network *network, bool is_number) {
  vec_push(&network->cells, (Cell){.is_number = is_number});
  return (CellId)network->cells.count - 1;
}

CellId network_object(Network *network, bool is_read_only) {
  CellId address = (CellId)network->cells.count;
  vec_push(&network->cells, (Cell){.pointees = sets_single(&network->sets, address),
                                   .is_address = true,
                                   .is_read_only = is_read_only});
  CellId written = network_cell(network, false), seen = network_cell(network, false);
  network_link(network, written, seen, everything);
  return address;
}

bool network_is_address(const Network *network, CellId cell) {
  return cell_at(network, cell)->is_address;
}

static void add_pointees(Network *network, CellId to, SetId pointees) {
  Cell *cell = cell_at(network, to);
  SetId merged = sets_union(&network->sets, cell->pointees, pointees);
  if (merged != cell->pointees && !cell->is_pending) {
    cell->is_pending = true;
    vec_push(&network->pending, to);
  }
  cell->pointees = merged;
}

void network_link(Network *network, CellId from, CellId to, Passage passage) {
  if (!from || !to || from == to)
    return;
  vec_push(&network->links, (Link){to, cell_at(network, from)->first_link, passage});
  cell_at(network, from)->first_link = (uint32_t)network->links.count - 1;
  if (passage.pointers)
    add_pointees(network, to, cell_at(network, from)->pointees);
}

static CellId contents(CellId address, Access access) {
  return access == READ_WRITTEN || access == WRITE_WRITTEN ? address + 1 : address + 2;
}

static void connect(Network *network, CellId hub, Access access, CellId address) {
  if (access == READ_SEEN || access == READ_WRITTEN)
    network_link(network, contents(address, access), hub, everything);
  else if (!cell_at(network, address)->is_read_only)
    network_link(network, hub, contents(address, access), everything);
}

CellId network_access(Network *network, CellId pointer, Access access) {
  if (!pointer)
    return 0;
  if (cell_at(network, pointer)->is_address)
    return contents(pointer, access);
  if (!cell_at(network, pointer)->accesses[access]) {
    CellId hub = network_cell(network, false);
    cell_at(network, pointer)->accesses[access] = hub;
    SetId connected = cell_at(network, pointer)->connected;
    for (uint32_t i = 0; i < sets_size(&network->sets, connected); i++)
      connect(network, hub, access, sets_member(&network->sets, connected, i));
  }
  return cell_at(network, pointer)->accesses[access];
}

static void connect_new_pointees(Network *network, Cell *cell) {
  const Sets *sets = &network->sets;
  SetId old = cell->connected, all = cell->connected = cell->pointees;
  for (Access access = 0; access < ACCESS_COUNT; access++) {
    for (uint32_t i = 0, known = 0; cell->accesses[access] && i < sets_size(sets, all); i++) {
      CellId address = sets_member(sets, all, i);
      if (known < sets_size(sets, old) && sets_member(sets, old, known) == address)
        known++;
      else
        connect(network, cell->accesses[access], access, address);
    }
  }
}

void network_settle(Network *network) {
  while (network->pending.count) {
    Indices round = network->pending;
    network->pending = (Indices){0};
    vec_each (number, &round) {
      Cell *cell = cell_at(network, *number);
      cell->is_pending = false;
      connect_new_pointees(network, cell);
      for (uint32_t i = cell->first_link; i; i = network->links.items[i].next)
        if (network->links.items[i].passage.pointers)
          add_pointees(network, network->links.items[i].to, cell->pointees);
    }
    vec_free(&round);
  }
}

void network_pointees(const Network *network, CellId pointer, Indices *addresses) {
  SetId pointees = cell_at(network, pointer)->pointees;
  for (uint32_t i = 0; i < sets_size(&network->sets, pointees); i++)
    vec_push(addresses, sets_member(&network->sets, pointees, i));
}

void network_spread(Network *network, CellId source) {
  Indices pending = {0};
  cell_at(network, source)->taint = TAINT_DATA;
  for (CellId cell = 1; cell < network->cells.count; cell++)
    if (cell_at(network, cell)->taint)
      vec_push(&pending, cell);
  while (pending.count) {
    const Cell *cell = cell_at(network, vec_pop(&pending));
    for (uint32_t i = cell->first_link; i; i = network->links.items[i].next) {
      const Link *link = &network->links.items[i];
      Cell *to = cell_at(network, link->to);
      uint8_t taint = cell->taint < link->passage.needs ? 0 : MIN(cell->taint, link->passage.gives);
      if (taint > to->taint) {
        to->taint = to->is_number ? TAINT_DATA : taint;
        vec_push(&pending, link->to);
      }
    }
  }
  vec_free(&pending);
}

Taint network_taint(const Network *network, CellId cell) {
  return cell_at(network, cell)->taint;
}
