/* Brings domains into one form, so that equal ones hash alike. */
#include "solver/space.h"

#include "base/hash.h"

void space_free(Space *space) {
  vec_free(&space->axes);
  vec_free(&space->values);
}

static int compare_values(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static void list_values(Space *space, Axis *axis, const Domain *domain) {
  axis->start = (uint32_t)space->values.count;
  for (uint32_t i = 0; i < domain->value_count; i++)
    vec_push(&space->values, domain->values[i] & node_mask(axis->width));
  uint64_t *values = space->values.items + axis->start;
  qsort(values, domain->value_count, sizeof *values, compare_values);
  for (uint32_t i = 0; i < domain->value_count; i++)
    if (axis->count == 0 || values[i] != values[axis->count - 1])
      values[axis->count++] = values[i];
  space->values.count = axis->start + axis->count;
}

void space_set(Space *space, const Cone *cone, const Domain *domains, size_t domain_count) {
  space->axes.count = space->values.count = 0;
  vec_each (variable, &cone->variables) {
    unsigned width = cone->nodes.items[*variable].width;
    Axis axis = {.variable = *variable, .width = width, .bits = width};
    const Domain *domain = NULL;
    for (size_t i = 0; i < domain_count && !domain; i++)
      if (domains[i].variable == cone->origins.items[*variable])
        domain = &domains[i];
    if (domain && domain->value_count) {
      list_values(space, &axis, domain);
    } else if (domain && domain->bits && domain->bits < width) {
      axis.bits = domain->bits;
      axis.is_signed = domain->is_signed;
    }
    vec_push(&space->axes, axis);
  }
}

uint64_t space_hash(const Space *space) {
  uint64_t hash = 0;
  vec_each (axis, &space->axes)
    hash = hash_mix(hash, (uint64_t)axis->count << 8 | axis->bits << 1 | axis->is_signed);
  vec_each (value, &space->values)
    hash = hash_mix(hash, *value);
  return hash;
}

void space_size(const Space *space, mpz_t size) {
  mpz_set_ui(size, 1);
  vec_each (axis, &space->axes) {
    if (axis->count)
      mpz_mul_ui(size, size, axis->count);
    else
      mpz_mul_2exp(size, size, axis->bits);
  }
}

uint64_t space_last_index(const Axis *axis) {
  return axis->count ? axis->count - 1 : node_mask(axis->bits);
}

uint64_t space_value(const Space *space, const Axis *axis, uint64_t index) {
  if (axis->count)
    return space->values.items[axis->start + index];
  return axis->is_signed ? node_signed(index, axis->bits) & node_mask(axis->width) : index;
}
