#include "base/notify.h"

void notify_format(void (*notify)(const char *message), const char *format, ...) {
  if (!notify)
    return;
  va_list arguments;
  va_start(arguments, format);
  char *message = text_format_list(format, arguments);
  va_end(arguments);
  notify(message);
  free(message);
}
