#include "run/denials.h"

#include "base/file.h"
#include "base/notify.h"

#include <pthread.h>
#include <unistd.h>

struct Denials {
  char *program;
  void (*notify)(const char *message);
  pthread_mutex_t lock;
  char *write, *socket; /* what was told of each; NULL for nothing yet */
};

Denials *denials_new(const char *program, void (*notify)(const char *message)) {
  Denials *denials = memory_new(1, sizeof *denials);
  denials->program = text_copy(program);
  denials->notify = notify;
  pthread_mutex_init(&denials->lock, NULL);
  return denials;
}

void denials_free(Denials *denials) {
  if (!denials)
    return;
  free(denials->write);
  free(denials->socket);
  pthread_mutex_destroy(&denials->lock);
  free(denials->program);
  free(denials);
}

/* NULL if the user could not write there either. A relative path is in the scratch directory. */
static char *describe_write(const char *path) {
  char *folder = file_directory(path);
  const char *needed = file_exists(path) ? path : folder;
  Text text = {0};
  if (*path == '/' && access(needed, W_OK) == 0) {
    text_add(&text, "writing '%s'. If it must, add: --allow-write ", path);
    text_add_shell_word(&text, needed);
  }
  free(folder);
  return text.items;
}

/* Passes `what` through; it may be NULL. */
static char *tell(const Denials *denials, char *what) {
  if (what)
    notify_format(denials->notify, "warning: confinement kept '%s' from %s", denials->program,
                  what);
  return what;
}

void denials_collect(Denials *denials, Denial *noted) {
  if (!noted->socket && !*noted->path)
    return;
  Denial denial = *noted;
  noted->socket = false;
  *noted->path = '\0';
  denial.path[sizeof denial.path - 1] = '\0';
  pthread_mutex_lock(&denials->lock);
  if (*denial.path && !denials->write)
    denials->write = tell(denials, describe_write(denial.path));
  if (denial.socket && !denials->socket)
    denials->socket = tell(
        denials, text_copy("opening a socket. If it must, do without --confine and @options."));
  pthread_mutex_unlock(&denials->lock);
}

void denials_add_hint(Denials *denials, Error *error) {
  pthread_mutex_lock(&denials->lock);
  const char *told = denials->write ?: denials->socket;
  if (told)
    error_hint(error, "Confinement kept it from %s", told);
  else
    error_hint(error, "It runs confined. If it must first write somewhere, name that place with "
                      "--allow-write.");
  pthread_mutex_unlock(&denials->lock);
}
