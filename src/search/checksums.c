#include "search/checksums.h"

#include "instrument/instrument.h"
#include "search/expansion.h"

enum {
  FIELD_SIZE_LIMIT = 16, /* bytes; in a text format, of digits */
  EVIDENCE = 8,      /* how many different sums a site must have seen, if they were not traced */
  SMALL_SUM = 4096,  /* up to this, one is more likely a size */
  REPAIR_LIMIT = 24, /* of checksums in one input */
  FAILURE_ALLOWANCE = 8
};

typedef struct {
  NodeId field, sum;
  bool agrees;
} Check;

static bool is_equality(const Node *node) {
  return node->op != NODE_FCMP && node_is_equality(node);
}

/* The comparison below `(a != b) != 0`. */
static const Node *innermost_equality(const Trace *trace, const Node *node) {
  for (const Node *inner = node; is_equality(inner); node = is_equality(inner) ? inner : node) {
    if (trace_node(trace, inner->b)->op != NODE_CONSTANT)
      break;
    inner = trace_node(trace, inner->a);
    while (inner->op == NODE_ZEXT || inner->op == NODE_SEXT || inner->op == NODE_EXTRACT)
      inner = trace_node(trace, inner->a);
  }
  return is_equality(node) ? node : NULL;
}

static bool spells(const uint8_t *bytes, size_t size, uint64_t value) {
  char text[FIELD_SIZE_LIMIT + 1] = {0};
  memcpy(text, bytes, size);
  return size > 1 && value &&
         (strtoull(text, NULL, 8) == value || strtoull(text, NULL, 10) == value ||
          strtoull(text, NULL, 16) == value);
}

/* Whether a node is a number as the input stores it: in either byte order, or as digits. */
static bool is_field(const Trace *trace, const Node *node) {
  size_t size = node->last - node->first + 1;
  if (node->first > node->last || size > FIELD_SIZE_LIMIT || node->mixed || node->size > 12 * size)
    return false;
  const uint8_t *bytes = trace->input.items + node->first;
  return candidate_holds(bytes, size, node->value) || spells(bytes, size, node->value);
}

/* The sum is a constant if a library that is not traced computed it. */
static bool could_be_sum(const Node *node, const Node *field) {
  enum { LEAST_SIZE = 8 };
  if (node->op == NODE_CONSTANT)
    return field->first < field->last;
  return node->first < node->last && node->size > MAX(field->size, LEAST_SIZE) &&
         (node->first < field->first || node->last > field->last);
}

/* With `is_known`, the site is one for checksums, so even a sum over few bytes will do. */
static bool read_check(const Trace *trace, const Event *event, bool is_known, Check *check) {
  const Node *equality = innermost_equality(trace, trace_node(trace, event->node));
  if (!equality)
    return false;
  const Node *a = trace_node(trace, equality->a), *b = trace_node(trace, equality->b);
  bool a_is_field = is_field(trace, a) && could_be_sum(b, a),
       b_is_field = is_field(trace, b) && could_be_sum(a, b);
  if (is_known && !a_is_field && !b_is_field) {
    a_is_field =
        is_field(trace, a) && (!is_field(trace, b) || a->last - a->first >= b->last - b->first);
    b_is_field = is_field(trace, b);
  }
  *check = (Check){a_is_field ? equality->a : equality->b, a_is_field ? equality->b : equality->a,
                   a->value == b->value};
  return a_is_field || b_is_field;
}

static void add_bypass(Search *search, Bypass bypass) {
  pthread_mutex_lock(&search->lock);
  if (search->checks[bypass.site] == CHECK_POSSIBLE && search->bypasses.count < BYPASS_LIMIT)
    vec_push(&search->bypasses, (BypassRecord){.bypass = bypass});
  search->checks[bypass.site] = CHECK_DECIDED;
  pthread_mutex_unlock(&search->lock);
}

/* Whether the site also fails where tracing cannot see it. No repair could then undo a bypass. */
static bool fails_unseen(Worker *worker, Bypass bypass) {
  Search *search = worker->search;
  const Trace *trace = &worker->trace;
  uint32_t passing = search->sites->sites.items[bypass.site].first_outcome + bypass.side;
  Error error;
  const Job *job =
      executor_run_one(worker->fresh, trace->input.items, trace->input.count, 0, &error);
  if (!job)
    return true;
  vec_each (event, &trace->events)
    if (event->kind == EVENT_BRANCH && event->site == bypass.site &&
        trace_side(trace, search->sites, event) != bypass.side)
      return false;
  const Findings *findings = executor_findings(worker->fresh, job, search->outcome_count);
  vec_each (finding, findings)
    if (finding->point == passing + 1 - 2 * bypass.side)
      return true;
  return false;
}

static bool may_be_check(Search *search, uint32_t site) {
  if (search->checks[site] == CHECK_UNKNOWN) {
    pthread_mutex_lock(&search->lock);
    bool can_bypass = instrument_can_bypass(&search->sites->sites.items[site]);
    if (search->checks[site] == CHECK_UNKNOWN) /* another worker may have decided meanwhile */
      search->checks[site] = can_bypass ? CHECK_POSSIBLE : CHECK_DECIDED;
    pthread_mutex_unlock(&search->lock);
  }
  return search->checks[site] == CHECK_POSSIBLE;
}

void checksums_learn(Worker *worker) {
  Search *search = worker->search;
  const Trace *trace = &worker->trace;
  map_clear(&worker->slots);
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    Check check;
    if (event->kind != EVENT_BRANCH || !may_be_check(search, event->site) ||
        !read_check(trace, event, false, &check))
      continue;
    /* A field that is compared with one value after another is being looked up. */
    uint64_t sum = trace_node(trace, check.sum)->value, key = hash_mix(event->site, 'c');
    uint32_t *last = map_at(&worker->slots, hash_mix(key, trace_node(trace, check.field)->first));
    if (*last && *last != ((uint32_t)sum | 1))
      search->checks[event->site] = CHECK_DECIDED;
    *last = (uint32_t)sum | 1;
    bool is_traced = trace_node(trace, check.sum)->op != NODE_CONSTANT;
    if ((is_traced || sum > SMALL_SUM) && sieve_add(&search->sums, hash_mix(key, sum)))
      tally_add(&search->tries, key);
    if (!check.agrees || tally_get(&search->tries, key) < (is_traced ? 2 : EVIDENCE))
      continue;
    Bypass bypass = {event->site, trace_side(trace, search->sites, event)};
    if (fails_unseen(worker, bypass))
      search->checks[event->site] = CHECK_DECIDED;
    else
      add_bypass(search, bypass);
  }
}

void checksums_bypass(Worker *worker) {
  Search *search = worker->search;
  ProbeArea *area = &executor_channel(worker->probe)->probe;
  pthread_mutex_lock(&search->lock);
  worker->bypasses.count = 0;
  for (size_t i = 0; i < search->bypasses.count; i++)
    vec_push(&worker->bypasses, area->bypasses[i] = search->bypasses.items[i].bypass);
  area->bypass_count = (uint32_t)search->bypasses.count;
  pthread_mutex_unlock(&search->lock);
}

static const Bypass *find_bypass(const Worker *worker, uint32_t site) {
  vec_each (bypass, &worker->bypasses)
    if (bypass->site == site && bypass->side != BYPASS_LIFTED)
      return bypass;
  return NULL;
}

bool checksums_is_bypassed(const Worker *worker, uint32_t site) {
  return find_bypass(worker, site);
}

/* A site whose inputs can seldom be repaired was something else after all. */
static void judge(Worker *worker, const Bypass *bypass, bool was_repaired) {
  Search *search = worker->search;
  pthread_mutex_lock(&search->lock);
  BypassRecord *record = &search->bypasses.items[bypass - worker->bypasses.items];
  ++*(was_repaired ? &record->repairs : &record->failures);
  if (record->failures > FAILURE_ALLOWANCE + record->repairs)
    record->bypass.side = BYPASS_LIFTED;
  pthread_mutex_unlock(&search->lock);
}

void checksums_doubt(Worker *worker) {
  vec_each (bypass, &worker->bypasses)
    judge(worker, bypass, false);
}

static const Event *first_failure(const Worker *worker) {
  const Trace *trace = &worker->trace;
  for (size_t i = 0; worker->bypasses.count && i < trace->events.count; i++) {
    const Event *event = &trace->events.items[i];
    const Bypass *bypass = event->kind == EVENT_BRANCH ? find_bypass(worker, event->site) : NULL;
    if (bypass && trace_side(trace, worker->search->sites, event) != bypass->side)
      return event;
  }
  return NULL;
}

static bool store_sum(Worker *worker, const Event *failure, Check check, Bytes *input) {
  const Trace *trace = &worker->trace;
  solver_begin(worker->solver, &trace->formula);
  for (const Event *event = trace->events.items; event < failure; event++)
    if (event->kind == EVENT_BRANCH && node_is_of_one_byte(trace_node(trace, event->node)))
      flips_assume(worker, event); /* such as that a field's bytes are digits */
  Goal goal = {check.field, &trace_node(trace, check.sum)->value, 1, false};
  if (!solver_find(worker->solver, goal, false, &worker->answer))
    return false;
  candidate_apply(input, &trace->formula, &worker->answer, 0);
  return true;
}

bool checksums_trace_repaired(Worker *worker, Bytes *input) {
  const Bypass *bypass = NULL;
  uint32_t start = 0, done = 0; /* of the checksum at hand: a long one fails piece by piece */
  for (int count = 0; count < REPAIR_LIMIT;) {
    if (!expand_trace(worker, input))
      return false;
    const Event *failure = first_failure(worker);
    if (!failure) {
      if (bypass)
        judge(worker, bypass, true);
      return true;
    }
    bypass = find_bypass(worker, failure->site);
    Check check;
    if (!read_check(&worker->trace, failure, true, &check) ||
        !store_sum(worker, failure, check, input))
      break;
    const Node *field = trace_node(&worker->trace, check.field);
    if (field->last < done || field->last >= start + DIGEST_LIMIT || !count) {
      start = field->first;
      count++;
    }
    done = field->last + 1;
  }
  judge(worker, bypass, false);
  return false;
}

bool checksums_repair(Worker *worker, Bytes *input) {
  return !worker->bypasses.count || checksums_trace_repaired(worker, input);
}
