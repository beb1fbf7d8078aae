/* byway-cc and byway-c++: the native compiler does the work, and byway adds records to it. */
#include "cc/wrapper.h"

#ifdef WRAPS_CXX
enum { CXX = true };
#else
enum { CXX = false };
#endif

int main(int argc, char **argv) {
  (void)argc;
  Error error;
  Wrapper wrapper;
  int status = -1;
  if (wrapper_open(&wrapper, argv + 1, CXX, &error)) {
    if (wrapper.arguments.goal == GOAL_OBJECTS)
      status = compile_objects(&wrapper, &error);
    else if (wrapper.arguments.goal == GOAL_LINK)
      status = link_program(&wrapper, &error);
    else
      status = wrapper_become_compiler(&wrapper, &error);
  }
  if (status < 0)
    error_print(&error, wrapper.name);
  wrapper_close(&wrapper);
  return status < 0 ? EXIT_FAILURE : status;
}
