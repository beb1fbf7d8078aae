/* Harnesses that are always built with a sanitizer may call it without asking whether it is there.
 * A variant has none, so these do nothing, and find nothing. */

static long nothing(void) {
  return 0;
}

#define ABSENT(name) long name(void) __attribute__((weak, alias("nothing")));

ABSENT(__asan_address_is_poisoned)
ABSENT(__asan_poison_memory_region)
ABSENT(__asan_region_is_poisoned)
ABSENT(__asan_unpoison_memory_region)
ABSENT(__lsan_disable)
ABSENT(__lsan_do_leak_check)
ABSENT(__lsan_do_recoverable_leak_check)
ABSENT(__lsan_enable)
ABSENT(__lsan_ignore_object)
ABSENT(__lsan_register_root_region)
ABSENT(__lsan_unregister_root_region)
ABSENT(__msan_check_mem_is_initialized)
ABSENT(__msan_poison)
ABSENT(__msan_unpoison)
ABSENT(__msan_unpoison_string)
ABSENT(__sanitizer_annotate_contiguous_container)
ABSENT(__sanitizer_print_stack_trace)
ABSENT(__sanitizer_set_death_callback)
ABSENT(__sanitizer_set_report_fd)
ABSENT(__sanitizer_set_report_path)
