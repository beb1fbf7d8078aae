#include "search/labels.h"

bool labels_pass_over(const Search *search, const Trace *trace, const Event *event) {
  if ((event->kind != EVENT_BRANCH && event->kind != EVENT_OPERANDS) ||
      !labels_own_site(search, event->site))
    return false;
  return search->covered[search->sites->sites.items[event->site].first_outcome] ||
         (event->kind == EVENT_BRANCH && trace_side(trace, search->sites, event) == 0);
}

size_t labels_count_branches(const Search *search) {
  size_t count = 0;
  for (uint32_t outcome = 0; outcome < search->outcome_count; outcome++)
    count += labels_is_branch(search, outcome);
  return count;
}

char *labels_name(const Search *search, uint32_t point) {
  const Program *program = search->options.program;
  uint32_t index = program_label_of_outcome(program, point);
  const Label *label = &program_labels(program)->labels.items[index];
  return text_format("%s:%u %s label %u %s %s", label->file, label->line, label->function,
                     index + 1, criteria_name(label->criterion), label->predicate);
}
