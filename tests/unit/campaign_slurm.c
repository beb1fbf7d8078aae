/* Every task of an array gets an index of its own, whatever list the array was given as. */
#include "unit.h"

#include "base/file.h"
#include "campaign/slurm.h"

static void set_number(const char *variable, uint32_t number) {
  char *text = text_format("%u", number);
  setenv(variable, text, true);
  free(text);
}

static uint32_t index_of(const char *folder, uint32_t id) {
  set_number("SLURM_ARRAY_TASK_ID", id);
  return slurm_task_index(folder);
}

static void describe_array(uint32_t job, const uint32_t *ids, uint32_t count, uint32_t step) {
  set_number("SLURM_ARRAY_JOB_ID", job);
  set_number("SLURM_ARRAY_TASK_COUNT", count);
  set_number("SLURM_ARRAY_TASK_MIN", ids[0]);
  set_number("SLURM_ARRAY_TASK_MAX", ids[count - 1]);
  set_number("SLURM_ARRAY_TASK_STEP", step);
}

static void evenly_spaced_ids_need_no_folder(void **state) {
  (void)state;
  static const uint32_t ids[] = {1, 3, 5, 7};
  for (uint32_t step = 1; step <= 2; step++) {
    describe_array(1, ids, COUNT_OF(ids), step);
    for (uint32_t i = 0; i < COUNT_OF(ids); i++)
      assert_int_equal(index_of("no such folder", ids[i]), i);
  }
}

/* Each list of the ids 0 to 7, whose tasks start from the last, and are then queued again. */
static void every_list_is_shared_out(void **state) {
  (void)state;
  char *folder = file_make_temporary_directory(NULL, &(Error){0});
  for (uint32_t list = 1; list < 256; list++) {
    uint32_t ids[8], indices[8], count = 0, taken = 0;
    for (uint32_t id = 0; id < 8; id++)
      if (list >> id & 1)
        ids[count++] = id;
    describe_array(list, ids, count, 1);
    for (uint32_t i = count; i--;)
      taken |= 1u << (indices[i] = index_of(folder, ids[i]));
    assert_int_equal(taken, (1u << count) - 1);
    for (uint32_t i = 0; i < count; i++)
      assert_int_equal(index_of(folder, ids[i]), indices[i]);
  }
  file_remove_tree(folder);
  free(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(evenly_spaced_ids_need_no_folder),
      cmocka_unit_test(every_list_is_shared_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
