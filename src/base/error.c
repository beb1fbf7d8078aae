#include "base/error.h"

#include <errno.h>
#include <stdio.h>

static void append(Error *error, const char *separator, const char *text) {
  size_t used = strlen(error->message);
  snprintf(error->message + used, sizeof error->message - used, "%s%s", separator, text);
}

/* The arguments may point into the message, so it is replaced only after they were read. */
static void replace(Error *error, const char *format, va_list arguments) {
  char *text = text_format_list(format, arguments);
  snprintf(error->message, sizeof error->message, "%s", text);
  free(text);
}

Error *error_replace(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  replace(error, format, arguments);
  va_end(arguments);
  return error;
}

static const char *remedy_for(int reason) {
  switch (reason) {
  case ENOENT:
  case ENOTDIR:
    return "Check the path; a relative one starts from the current directory.";
  case EACCES:
  case EPERM:
  case EROFS:
    return "Change its permissions, or choose another place.";
  case ENOSPC:
  case EDQUOT:
    return "Free some space there, or choose another place.";
  default:
    return NULL;
  }
}

Error *error_replace_with_reason(Error *error, const char *format, ...) {
  int reason = errno;
  va_list arguments;
  va_start(arguments, format);
  replace(error, format, arguments);
  va_end(arguments);
  append(error, ": ", strerror(reason));
  if (remedy_for(reason))
    append(error, "\n", remedy_for(reason));
  errno = reason;
  return error;
}

Error *error_add_line(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_format_list(format, arguments);
  va_end(arguments);
  append(error, "\n", text);
  free(text);
  return error;
}

void error_print_message(const char *tool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = text_format_list(format, arguments);
  va_end(arguments);
  Text text = {0};
  text_add(&text, "%s: ", tool);
  for (char *rest = message; rest && *rest;) {
    const char *indent = rest == message ? "" : "  ";
    char *line = text_printable(strsep(&rest, "\n"));
    text_add(&text, "%s%s\n", indent, line);
    free(line);
  }
  fputs(text.items, stderr);
  vec_free(&text);
  free(message);
}

void error_print(const Error *error, const char *tool) {
  error_print_message(tool, "error: %s", error->message);
}
