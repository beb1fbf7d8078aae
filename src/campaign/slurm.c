/* Slurm tells a task its id, and the array's least, greatest, count and step. But the step is 1 for
 * any list without a colon, such as 1,3,5,7 or 1,2,10, and nothing tells what the list was. */
#include "campaign/slurm.h"

#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static uint32_t number_of(const char *variable) {
  return (uint32_t)strtoul(getenv(variable) ?: "", NULL, 10);
}

uint32_t slurm_task_count(void) {
  return number_of("SLURM_ARRAY_TASK_COUNT");
}

/* A claim is a link to the task's id: making one is atomic, even over NFS, and a task that is
 * queued again finds its own. Where none can be made, the index is taken on trust. */
static bool claim(const char *claims, uint32_t index, uint32_t id) {
  char *path = text_format("%s/%u", claims, index), *own = text_format("%u", id), holder[16] = "";
  bool is_own = symlink(own, path) == 0 || errno != EEXIST ||
                (readlink(path, holder, sizeof holder - 1) > 0 && strcmp(holder, own) == 0);
  free(own);
  free(path);
  return is_own;
}

static uint32_t claim_from(const char *folder, uint32_t first, uint32_t count, uint32_t id) {
  char *claims = text_format("%s/.array-%u", folder, number_of("SLURM_ARRAY_JOB_ID"));
  uint32_t tried = 0;
  mkdir(claims, 0777);
  while (tried < count && !claim(claims, (first + tried) % count, id))
    tried++;
  free(claims);
  return (first + tried) % count;
}

uint32_t slurm_task_index(const char *folder) {
  uint32_t id = number_of("SLURM_ARRAY_TASK_ID"), least = number_of("SLURM_ARRAY_TASK_MIN");
  uint32_t greatest = number_of("SLURM_ARRAY_TASK_MAX"), count = MAX(slurm_task_count(), 1);
  uint32_t step = MAX(number_of("SLURM_ARRAY_TASK_STEP"), 1);
  if (greatest <= least || greatest - least == (uint64_t)(count - 1) * step)
    return (id - least) / step % count;
  /* Evenly spaced ids each get their first choice. */
  return claim_from(folder,
                    (uint32_t)((uint64_t)(id - least) * (count - 1) / (greatest - least)) % count,
                    count, id);
}
