#include "campaign/peers.h"

#include "base/clock.h"
#include "base/file.h"
#include "campaign/watch.h"
#include "options/packed.h"

#include <limits.h>
#include <unistd.h>

struct Peers {
  char *folder;
  char *member; /* its own folder, if that turns out to be a sync folder */
  uint64_t max_size;
  bool is_sync;
  size_t queue_length;
  Watch watch;
};

static bool has_part(const char *folder, const char *part) {
  char *path = text_format("%s/%s", folder, part);
  bool has = file_exists(path);
  free(path);
  return has;
}

static bool is_member(const char *folder) {
  return has_part(folder, "queue/");
}

static bool holds_members(const char *folder) {
  Strings names = {0};
  bool holds = false;
  file_list(folder, &names, &(Error){0});
  for (size_t i = 0; !holds && i < names.count; i++) {
    char *path = text_format("%s/%s", folder, names.items[i]);
    holds = strlen(names.items[i]) + 1 != sizeof(Sha1) && is_member(path);
    free(path);
  }
  strings_free(&names);
  return holds;
}

static char *name_member(const char *folder, const char *output) {
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, HOST_NAME_MAX);
  char *path = file_absolute(output), *identity = text_format("%s:%s", host, path);
  char *member = text_format("%s/byway-%.8s", folder, hash_sha1(identity, strlen(identity)).hex);
  free(identity);
  free(path);
  return member;
}

static bool check_folder(const char *folder, Error *error) {
  if (!file_is_directory(folder))
    return error_set(
        error,
        "there is no folder '%s' to attach to\n"
        "Name afl-fuzz's -o, libFuzzer's corpus, or an empty folder for several byways.",
        folder);
  if (has_part(folder, OUTPUT_RECORD))
    return error_set(error,
                     "'%s' is the output folder of a byway\n"
                     "Give both the same new, empty folder with --attach.",
                     folder);
  return access(folder, R_OK | W_OK | X_OK) == 0 ||
         error_system(error, "cannot attach to '%s'", folder);
}

/* AFL++ reads a queue by its numbers, which must have no gaps. */
static bool add_to_queue(Peers *peers, const Bytes *input, Error *error) {
  char *queue = text_format("%s/queue", peers->member), *path = NULL;
  do {
    free(path);
    path = text_format("%s/id:%06zu,op:byway", queue, peers->queue_length++);
  } while (file_exists(path));
  bool ok = file_make_directories(queue, error) &&
            file_write_via(peers->member, path, input->items, input->count, error);
  free(path);
  free(queue);
  return ok;
}

/* Until an afl-fuzz came, the folder looked like a flat corpus, and seeds were put there, by this
 * byway or an earlier one. AFL++ reads only queues. A failure to write shows at the next seed. */
static void queue_flat_seeds(Peers *peers) {
  Watch queued = {0};
  InputList inputs = {0};
  watch_members(&queued, peers->folder, "queue", peers->max_size, &inputs);
  size_t first = inputs.count;
  watch_folder(&queued, peers->folder, peers->max_size, &inputs);
  for (const Bytes *input = inputs.items + first; input < inputs.items + inputs.count; input++)
    if (has_part(peers->folder, hash_sha1(input->items, input->count).hex))
      add_to_queue(peers, input, &(Error){0});
  input_list_free(&inputs);
  watch_free(&queued);
}

static void look_for_members(Peers *peers) {
  if (!peers->is_sync && (peers->is_sync = holds_members(peers->folder)))
    queue_flat_seeds(peers);
}

Peers *peers_join(const char *folder, const char *output, uint64_t max_size, Error *error) {
  if (!check_folder(folder, error))
    return NULL;
  Peers *peers = memory_new(1, sizeof *peers);
  peers->folder = text_format("%s%s", folder, is_member(folder) ? "/.." : "");
  peers->member = name_member(peers->folder, output);
  peers->max_size = max_size;
  look_for_members(peers);
  return peers;
}

void peers_leave(Peers *peers) {
  if (!peers)
    return;
  watch_free(&peers->watch);
  free(peers->member);
  free(peers->folder);
  free(peers);
}

InputList peers_fetch(Peers *peers) {
  InputList inputs = {0};
  look_for_members(peers); /* afl-fuzz may come later */
  if (peers->is_sync)
    watch_members(&peers->watch, peers->folder, "queue", peers->max_size, &inputs);
  else
    watch_folder(&peers->watch, peers->folder, peers->max_size, &inputs);
  return inputs;
}

bool peers_give(Peers *peers, const Bytes *input, Error *error) {
  if (packed_size(input) || !watch_note(&peers->watch, input)) /* they run another command */
    return true;
  return peers->is_sync ? add_to_queue(peers, input, error)
                        : watch_add_input(peers->folder, peers->folder, input, error);
}

static bool trade(Peers *peers, Search *search, size_t *given, Error *error) {
  InputList inputs = peers_fetch(peers);
  Bytes seed = {0};
  bool ok = search_offer(search, &inputs, SOURCE_GIVEN, error);
  for (; ok && *given < search_seed_count(search); ++*given)
    ok = !search_seed(search, *given).is_written ||
         (search_read_seed(search, *given, &seed, error) && peers_give(peers, &seed, error));
  vec_free(&seed);
  input_list_free(&inputs);
  return ok;
}

static bool is_over(Search *search) {
  const SearchOptions *options = search_options(search);
  SearchStatus status = search_status(search);
  return (options->interrupted && *options->interrupted) || status.is_exhausted ||
         (options->target_count && status.targets_reached == options->target_count);
}

bool peers_search(Peers *peers, Search *search, Budget budget, Error *error) {
  const double turn_seconds = 2, least_seconds = 0.2;
  size_t given = 0;
  bool ok = trade(peers, search, &given, error);
  double end = clock_seconds() + budget.seconds;
  uint64_t last_run = search_status(search).runs + budget.runs;
  for (bool is_last = false; ok && !is_last;) {
    double left = budget.seconds ? MAX(end - clock_seconds(), 0.01) : turn_seconds;
    Budget turn = {.seconds = MIN(left, turn_seconds),
                   .runs = budget.runs ? last_run - search_status(search).runs : 0,
                   .tick = budget.tick,
                   .context = budget.context};
    ok = search_run(search, turn, error) && trade(peers, search, &given, error);
    is_last = is_over(search) || (budget.seconds && end - clock_seconds() < least_seconds) ||
              (budget.runs && search_status(search).runs >= last_run);
  }
  return ok;
}
