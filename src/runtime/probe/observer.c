/* The probe's observer: compares a run's counters with what was seen before (see abi/probe.h). */
#include "runtime/probe/calls.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef uint8_t Block __attribute__((vector_size(REGION_ALIGNMENT), may_alias));
typedef uint64_t Halves __attribute__((vector_size(REGION_ALIGNMENT)));

extern const ProbeLayout __byway_layout;
extern uint8_t __byway_memory[], __byway_bypasses[];

static ProbeList *list;
static uint8_t *counters;
static uint8_t *seen; /* shared by all probes of a search; their races only repeat a finding */

/* Counts in one class are no news to each other. */
static uint8_t top_of_class(uint8_t count) {
  return count <= 3    ? count
         : count < 8   ? 7
         : count < 16  ? 15
         : count < 32  ? 31
         : count < 128 ? 127
                       : 255;
}

static void add_finding(Job *job, Finding finding) {
  uint32_t index = __byway_channel->finding_count;
  if (index >= FINDING_LIMIT)
    return;
  if (!job->finding_count++)
    job->first_finding = index;
  __byway_channel->probe.findings[index] = finding;
  __byway_channel->finding_count = index + 1;
}

/* `maps` has a bit for each map that the run counts on. */
static void note_feature(Job *job, uint32_t feature, uint32_t point, unsigned maps) {
  uint8_t count = counters[feature];
  if (__byway_channel->probe.list_all) {
    CoverageMap map = maps == 1 << SEEN_CLEAN ? SEEN_CLEAN : SEEN_ANY;
    add_finding(job, (Finding){feature, point, map, count, 0});
    return;
  }
  for (unsigned map = 0; map < COVERAGE_MAP_COUNT; map++) {
    uint8_t *highest = &seen[probe_seen_index(feature, map)];
    if (maps >> map & 1 && count > *highest) {
      add_finding(job, (Finding){feature, point, (uint8_t)map, count, *highest});
      *highest = top_of_class(count);
    }
  }
}

static __attribute__((noinline)) void note_block(Job *job, ProbeRegion region, uint32_t start,
                                                 unsigned maps) {
  const ProbeLayout *layout = &__byway_layout;
  const ProbeFunction *function = &layout->functions[region.function];
  uint32_t entry = layout->outcome_count + region.function;
  bool is_table = region.function == layout->function_count;
  for (uint32_t i = start; i < start + REGION_ALIGNMENT && i <= function->outcome_count; i++)
    if (counters[region.offset + i])
      note_feature(job, region.offset + i,
                   is_table ? entry + EXIT_STATUS_COUNT
                   : i      ? function->first_outcome + i - 1
                            : entry,
                   maps);
}

/* A hash of which of a block's counters are set. Blocks come in any order, so these are added. */
static inline uint64_t hash_block(Block block, uint32_t offset) {
  Halves set = (Halves)(block != 0) & (Halves){0x0101010101010101, 0x0202020202020202};
  uint64_t hash = ((set[0] | set[1]) + ((uint64_t)offset << 2)) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
}

/* The counters of an entry in the list, which the program may have written over; 0 if it has. */
static inline uint32_t size_of(ProbeRegion region) {
  if (region.function > __byway_layout.function_count)
    return 0;
  uint32_t size = __byway_layout.functions[region.function].outcome_count + 1;
  return region.offset % REGION_ALIGNMENT || region.offset > __byway_layout.counters_size - size
             ? 0
             : size;
}

static inline uint64_t count_regions(void) {
  return list->count < __byway_layout.list_capacity ? list->count : 0;
}

/* Notes every feature that is news on the map `strictest`, where all news on `maps` shows. */
static inline void scan(Job *job, CoverageMap strictest, unsigned maps, bool reset) {
  bool list_all = __byway_channel->probe.list_all;
  uint64_t count = count_regions(), edge_set = 0;
  for (uint64_t i = 0; i < count; i++) {
    ProbeRegion region = list->regions[i];
    for (uint32_t start = 0, size = size_of(region); start < size; start += REGION_ALIGNMENT) {
      Block *block = (Block *)(counters + region.offset + start);
      const Block *highest = (Block *)(seen + probe_seen_index(region.offset + start, strictest));
      /* A listing leaves the map alone, whose pages a new process would have to fault in. */
      Halves news = list_all ? (Halves){1} : (Halves)(*block > *highest);
      if (news[0] | news[1])
        note_block(job, region, start, maps);
      edge_set += hash_block(*block, region.offset + start);
      if (reset)
        *block = (Block){0};
    }
  }
  job->edge_set = (uint32_t)(edge_set >> 32);
  if (reset)
    list->count = 0;
}

/* Whether the counters hold every wanted feature of the given maps, and it has none of others. */
static bool has_wanted(unsigned checked, unsigned impossible) {
  const ProbeArea *area = &__byway_channel->probe;
  for (uint32_t i = 0; i < area->wanted_count && i < WANTED_LIMIT; i++) {
    const Finding *wanted = &area->wanted[i];
    unsigned map = 1U << wanted->map % COVERAGE_MAP_COUNT;
    if ((impossible & map) ||
        ((checked & map) &&
         counters[wanted->feature % __byway_layout.counters_size] <= wanted->before))
      return false;
  }
  return true;
}

size_t __byway_observer_start(void) {
  /* Shared, so that the server can read the counters of a child that has died. What constructors
   * counted is dropped with the old pages. */
  size_t seen_size = (size_t)__byway_layout.counters_size * COVERAGE_MAP_COUNT;
  if (mmap(__byway_memory, __byway_layout.memory_size, PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED ||
      ftruncate(DESCRIPTOR_SEEN, (off_t)seen_size) != 0)
    __byway_give_up("mapping the counters");
  seen = mmap(NULL, seen_size, PROT_READ | PROT_WRITE, MAP_SHARED, DESCRIPTOR_SEEN, 0);
  if (seen == MAP_FAILED)
    __byway_give_up("mapping what was seen");
  close(DESCRIPTOR_SEEN);
  list = (ProbeList *)__byway_memory;
  counters = __byway_memory + __byway_layout.counters_offset;
  return 0;
}

char *__byway_observer_memory(size_t *size) {
  *size = __byway_layout.memory_size;
  return (char *)__byway_memory;
}

void __byway_observer_begin(Job *job, const uint8_t *input) {
  (void)input;
  const ProbeArea *area = &__byway_channel->probe;
  job->kept = true;
  for (uint32_t i = 0; i < area->bypass_count && i < BYPASS_LIMIT; i++) {
    Bypass bypass = area->bypasses[i];
    if (bypass.site < __byway_layout.site_count)
      __byway_bypasses[bypass.site] = bypass.side < BYPASS_LIFTED ? (uint8_t)(1 << bypass.side) : 0;
  }
}

void __byway_observer_delivered(const void *copy, size_t size) {
  (void)copy;
  (void)size;
}

void __byway_observer_message(void) {
  Job *job = guest_current_job();
  job->kept = has_wanted(1 << SEEN_CLEAN, 0);
  if (!__byway_channel->probe.list_all || __byway_channel->probe.list_clean)
    scan(job, SEEN_CLEAN, 1 << SEEN_CLEAN, false);
}

/* The counters of a snapshot: each block that is not empty, and the list. */
static struct {
  uint64_t region_count, block_count;
  ProbeRegion *regions;
  uint32_t *offsets;
  Block *blocks;
} saved;

bool __byway_observer_save(void) {
  uint64_t count = count_regions(), room = 1;
  for (uint64_t i = 0; i < count; i++)
    room += size_of(list->regions[i]) / REGION_ALIGNMENT + 1;
  saved.blocks = mmap(NULL, room * (sizeof(Block) + sizeof(ProbeRegion) + sizeof(uint32_t)),
                      PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (saved.blocks == MAP_FAILED)
    return false;
  saved.regions = memcpy(saved.blocks + room, list->regions, count * sizeof(ProbeRegion));
  saved.offsets = (uint32_t *)(saved.regions + room);
  saved.region_count = count;
  for (const ProbeRegion *region = saved.regions; region < saved.regions + count; region++) {
    for (uint32_t start = 0; start < size_of(*region); start += REGION_ALIGNMENT) {
      Block block = saved.blocks[saved.block_count] = *(Block *)(counters + region->offset + start);
      saved.offsets[saved.block_count] = region->offset + start;
      saved.block_count += (((Halves)block)[0] | ((Halves)block)[1]) != 0;
    }
  }
  return true;
}

void __byway_observer_restore(void) {
  list->count = saved.region_count;
  memcpy(list->regions, saved.regions, saved.region_count * sizeof(ProbeRegion));
  for (uint64_t i = 0; i < saved.block_count; i++)
    *(Block *)(counters + saved.offsets[i]) = saved.blocks[i];
}

uint64_t __byway_observer_count(void) {
  uint64_t sum = 0;
  for (uint64_t i = 0; i < count_regions(); i++)
    for (uint32_t at = 0; at < size_of(list->regions[i]); at++)
      sum += counters[list->regions[i].offset + at];
  return sum;
}

/* Counts are left out of this, as later passes raise them. */
bool __byway_observer_has_news(const Job *job) {
  CoverageMap map = job->complained ? SEEN_ANY : SEEN_CLEAN;
  Block news = {0};
  for (uint64_t i = 0, count = count_regions(); i < count; i++) {
    ProbeRegion region = list->regions[i];
    for (uint32_t at = region.offset, end = at + size_of(region); at < end; at += REGION_ALIGNMENT)
      news |= (Block)((*(Block *)(counters + at) != 0) &
                      (*(Block *)(seen + probe_seen_index(at, map)) == 0));
  }
  return job->finding_count || ((Halves)news)[0] | ((Halves)news)[1];
}

void __byway_observer_end(Job *job) {
  bool faulted = job->ending == ENDING_CRASHED || job->ending == ENDING_TIMED_OUT;
  unsigned maps = 1 << SEEN_ANY, possible = 1 << SEEN_ANY | 1 << SEEN_CLEAN;
  CoverageMap strictest = SEEN_ANY;
  if (faulted || job->ending == ENDING_REJECTED) {
    maps = possible = 1 << (strictest = SEEN_FAULT);
  } else if (job->ending == ENDING_CUT_SHORT) {
    maps = possible = 0;
  } else if (!job->complained) {
    ProbeArea *area = &__byway_channel->probe;
    if (area->judges_calls && __byway_calls_stopped_short(area->fullest, __byway_harness_calls))
      job->traits |= TRAIT_STOPPED_SHORT;
    strictest = job->code || job->traits & TRAIT_STOPPED_SHORT ? SEEN_CLEAN : SEEN_VALID;
    maps = possible |= 1 << strictest;
  }
  __byway_harness_calls = 0;

  uint32_t status = __byway_layout.counters_size - EXIT_STATUS_COUNT + job->code;
  counters[status] = job->ending == ENDING_EXITED;
  job->kept = job->kept && has_wanted(maps, ~possible);
  if (counters[status])
    note_feature(job, status,
                 __byway_layout.outcome_count + __byway_layout.function_count + job->code, maps);
  counters[status] = 0;
  job->breadth = (uint32_t)list->count;
  scan(job, strictest, maps, true);
  if (faulted) /* it may have died between counting in a region and listing it */
    madvise(counters, __byway_layout.memory_size - __byway_layout.counters_offset, MADV_REMOVE);
}

bool __byway_observer_is_worn(void) {
  return false;
}
