#include "base/confine_calls.h"

#include "base/memory.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Calls that are newer than the headers of Debian 12. */
enum {
  CALL_FCHMODAT2 = 452,
  CALL_SETXATTRAT = 463,
  CALL_REMOVEXATTRAT = 466,
  CALL_FILE_SETATTR = 469
};

enum { SOCKET_TYPE_BITS = 0xf }; /* the rest of that argument is flags */

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define JUMP(test, value, if_so, if_not) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define FAIL(reason) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (reason))

/* Rules. Each expects the call's number in the accumulator, and leaves it there for the next. */
#define REFUSE(call, reason) JUMP(BPF_JEQ, call, 0, 1), FAIL(reason)
#define IGNORE(call) REFUSE(call, 0) /* it does nothing, and succeeds */
#define ONLY_ON_ITSELF(call, process)                                                              \
  JUMP(BPF_JEQ, call, 0, 4), LOAD(args[process]), JUMP(BPF_JEQ, 0, 0, 1), ALLOW, FAIL(EPERM)

/* The kernel remembers the calls that pass whatever their arguments, and then skips the filter. */
static const struct sock_filter filter[] = {
    /* Other instruction sets number their calls differently. */
    LOAD(arch),
    JUMP(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0),
    FAIL(ENOSYS),
    LOAD(nr),
    JUMP(BPF_JGE, __X32_SYSCALL_BIT, 0, 1),
    FAIL(ENOSYS),

    /* Local sockets too, as they lead to servers that act for the caller. A pair of datagram
     * sockets could send to those, and a ring makes calls out of the filter's sight. */
    REFUSE(SYS_socket, EACCES),
    REFUSE(SYS_connect, EACCES),
    REFUSE(SYS_io_uring_setup, ENOSYS),
    JUMP(BPF_JEQ, SYS_socketpair, 0, 6),
    LOAD(args[1]),
    BPF_STMT(BPF_ALU | BPF_AND | BPF_K, SOCKET_TYPE_BITS),
    JUMP(BPF_JEQ, SOCK_STREAM, 1, 0),
    JUMP(BPF_JEQ, SOCK_SEQPACKET, 0, 1),
    ALLOW,
    FAIL(EACCES),

    /* A file's mode, owner, times and attributes. The filter cannot see which file is meant, and a
     * program that copies them to its output would stop at a failure. */
    IGNORE(SYS_chmod),
    IGNORE(SYS_fchmod),
    IGNORE(SYS_fchmodat),
    IGNORE(CALL_FCHMODAT2),
    IGNORE(SYS_chown),
    IGNORE(SYS_fchown),
    IGNORE(SYS_lchown),
    IGNORE(SYS_fchownat),
    IGNORE(SYS_utime),
    IGNORE(SYS_utimes),
    IGNORE(SYS_futimesat),
    IGNORE(SYS_utimensat),
    IGNORE(SYS_setxattr),
    IGNORE(SYS_lsetxattr),
    IGNORE(SYS_fsetxattr),
    IGNORE(CALL_SETXATTRAT),
    IGNORE(SYS_removexattr),
    IGNORE(SYS_lremovexattr),
    IGNORE(SYS_fremovexattr),
    IGNORE(CALL_REMOVEXATTRAT),
    IGNORE(CALL_FILE_SETATTR),
    JUMP(BPF_JEQ, SYS_ioctl, 0, 5),
    LOAD(args[1]),
    JUMP(BPF_JEQ, (uint32_t)FS_IOC_SETFLAGS, 1, 0),
    JUMP(BPF_JEQ, (uint32_t)FS_IOC_FSSETXATTR, 0, 1),
    FAIL(0),
    ALLOW,

    /* A limit on another process ends it as surely as a signal does. */
    ONLY_ON_ITSELF(SYS_prlimit64, 0),
    ONLY_ON_ITSELF(SYS_setpriority, 1),
    ALLOW,
};

/* Without the flag, some kernels would slow the program down to guard it against speculation. */
bool confine_filter_calls(void) {
  struct sock_fprog program = {COUNT_OF(filter), (struct sock_filter *)filter};
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) ==
         0;
}
