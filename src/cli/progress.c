#include "cli/progress.h"

#include "report/words.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool progress_can_be_live(void) {
  return isatty(STDERR_FILENO) && strcmp(getenv("TERM") ?: "", "dumb") != 0;
}

Progress progress_new(Search *search) {
  return (Progress){.search = search,
                    .is_live = progress_can_be_live(),
                    .next_line = MAX(2, 1.5 * search_status(search).seconds)};
}

static char *format_line(const SearchStatus *status) {
  unsigned seconds = (unsigned)status->seconds;
  Text line = {0};
  text_add(&line, "%u:%02u  %s runs/s  %s  %s of %s branches", seconds / 60, seconds % 60,
           word_count((double)status->runs / MAX(status->seconds, 0.01)).text,
           word_counted((double)status->seeds, "seed", "seeds").text,
           word_count((double)status->outcomes_covered).text,
           word_count((double)status->outcome_count).text);
  if (status->crashes)
    text_add(&line, "  %s", word_counted((double)status->crashes, "crash", "crashes").text);
  if (status->hangs)
    text_add(&line, "  %s", word_counted((double)status->hangs, "hang", "hangs").text);
  return text_take(&line);
}

bool progress_tick(void *context) {
  const double longest_pause = 60;
  Progress *progress = context;
  SearchStatus status = search_status(progress->search);
  char *line = format_line(&status);
  if (progress->is_live) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    fprintf(stderr, "\r%.*s\033[K", size.ws_col ? size.ws_col - 1 : INT16_MAX, line);
    progress->is_shown = true;
  } else if (status.seconds >= progress->next_line) {
    fprintf(stderr, "byway: %s\n", line);
    progress->next_line += MIN(progress->next_line, longest_pause);
  }
  free(line);
  return true;
}

void progress_clear(Progress *progress) {
  if (progress->is_shown)
    fputs("\r\033[K", stderr);
  progress->is_shown = false;
}
