#include "base/confine.h"

#include "base/confine_calls.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The version of Landlock that keeps signals in, and what the headers of Debian 12 lack of it. */
enum { LANDLOCK_VERSION = 6 };
enum { ACCESS_TRUNCATE = 1 << 14, ACCESS_CONTROL_DEVICE = 1 << 15 };
enum { SCOPE_ABSTRACT_SOCKETS = 1 << 0, SCOPE_SIGNALS = 1 << 1 };

typedef struct {
  uint64_t files, network, scopes;
} Restrictions;

static const uint64_t writing_a_file =
    LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE | ACCESS_CONTROL_DEVICE;
static const uint64_t writing_a_folder =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
    LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
    LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER;
static const uint64_t making_devices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

bool confine_check(Error *error) {
  long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 0 && errno == EOPNOTSUPP)
    return error_set(error, "this kernel cannot confine a program: Landlock is switched off\n"
                            "Add landlock to lsm= on the kernel's command line.");
  if (version < LANDLOCK_VERSION)
    return error_set(error,
                     "this kernel cannot confine a program: %s\n"
                     "That takes Linux 6.12 or later, with Landlock. A container must let the "
                     "landlock_* calls through.",
                     version < 0 ? "it has no Landlock" : "its Landlock cannot keep signals in");
  uint32_t action = SECCOMP_RET_ERRNO;
  return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0 ||
         error_set(error, "this kernel cannot confine a program: it has no seccomp filters\n"
                          "That takes a kernel built with CONFIG_SECCOMP_FILTER.");
}

static bool allow_writing(int rules, const char *path, Error *error) {
  struct landlock_path_beneath_attr rule = {
      .allowed_access = writing_a_file | (file_is_directory(path) ? writing_a_folder : 0),
      .parent_fd = open(path, O_PATH | O_CLOEXEC)};
  bool ok = (rule.parent_fd >= 0 &&
             syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0) ||
            error_system(error, "cannot let the program write to '%s'", path);
  if (rule.parent_fd >= 0)
    close(rule.parent_fd);
  return ok;
}

static int make_empty_rules(void) {
  Restrictions restrictions = {.files = writing_a_file | writing_a_folder | making_devices,
                               .scopes = SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS};
  int made = (int)syscall(SYS_landlock_create_ruleset, &restrictions, sizeof restrictions, 0);
  if (made < 0 || made > STDERR_FILENO)
    return made;
  int moved = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(made);
  return moved;
}

int confine_make_rules(const char *scratch, const Strings *writable, Error *error) {
  static const char *const sinks[] = {"/dev/null", "/dev/zero", "/dev/full"};
  int rules = make_empty_rules();
  if (rules < 0) {
    error_system(error, "cannot confine the program");
    return -1;
  }
  bool ok = allow_writing(rules, scratch, error);
  for (size_t i = 0; i < COUNT_OF(sinks); i++)
    ok = ok && (!file_exists(sinks[i]) || allow_writing(rules, sinks[i], error));
  vec_each (path, writable)
    ok = ok && allow_writing(rules, *path, error);
  if (!ok)
    close(rules);
  return ok ? rules : -1;
}

/* Root keeps its right to other users' files, within the rules. The rest would let it set the
 * clock, say, or restart the machine. Without new privileges, exec does not give them back. */
static bool drop_capabilities(void) {
  const uint64_t kept = 1U << CAP_DAC_OVERRIDE | 1U << CAP_DAC_READ_SEARCH;
  /* Were they still within its bounds, exec would switch address randomisation back on. This fails
   * for those who have no capabilities to drop. */
  for (unsigned capability = 0; capability < 32 * _LINUX_CAPABILITY_U32S_3; capability++)
    if (!(kept >> capability & 1))
      prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
  if (syscall(SYS_capget, &header, held) != 0)
    return false;
  struct __user_cap_data_struct left[_LINUX_CAPABILITY_U32S_3] = {
      {.effective = held->effective & (uint32_t)kept,
       .permitted = held->permitted & (uint32_t)kept}};
  return syscall(SYS_capset, &header, left) == 0;
}

bool confine_enter(int rules) {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
         syscall(SYS_landlock_restrict_self, rules, 0) == 0 && confine_filter_calls();
}
