/* Input that a program writes out and reads back: through a temporary file, a pipe or a socket.
 *
 * A file to which the input is written at its own offsets counts as the input's file. Whatever else
 * is read, once some input was written, is recognised by its content, and in the order of sending
 * where that is ambiguous. */
#include "runtime/models/model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

static struct {
  uint32_t serial;    /* of the last run in which input was sent */
  uint32_t next, end; /* the offsets of what was sent and has not come back */
  int descriptor;     /* that it last went to */
} relay;

void __byway_sent(uint32_t offset, size_t size) {
  if (relay.serial != __byway_tracer.serial || relay.next >= relay.end)
    relay.next = offset;
  if (relay.serial != __byway_tracer.serial)
    relay.descriptor = -1;
  relay.serial = __byway_tracer.serial;
  relay.end = (uint32_t)(offset + size);
}

static const uint8_t *find_in_input(const void *buffer, size_t size) {
  enum { LEAST_TELLING = 4 };
  const uint8_t *input = __byway_tracer.input;
  size_t total = __byway_tracer.input_size, next = relay.next < total ? relay.next : total;
  if (size <= total - next && memcmp(input + next, buffer, size) == 0)
    return input + next;
  return size < LEAST_TELLING
             ? NULL
             : memmem(input + next, total - next, buffer, size) ?: memmem(input, total, buffer, size);
}

/* The program may have put something of its own around the input. */
static void find_in_buffer(uint8_t *buffer, size_t size) {
  enum { SAMPLE = 16 };
  size_t end = relay.end < __byway_tracer.input_size ? relay.end : __byway_tracer.input_size;
  size_t pending = end > relay.next ? end - relay.next : 0;
  uint8_t *start = pending ? memmem(buffer, size, __byway_tracer.input + relay.next,
                                    pending < SAMPLE ? pending : SAMPLE)
                           : NULL;
  if (!start)
    return;
  size_t room = size - (size_t)(start - buffer), taken = pending < room ? pending : room;
  __byway_shadow_input(start, relay.next, taken);
  relay.next += (uint32_t)taken;
}

int64_t __byway_received(void *buffer, size_t size) {
  __byway_shadow_clear(buffer, size);
  if (!__byway_tracer.area || relay.serial != __byway_tracer.serial || !size)
    return -1;
  const uint8_t *found = find_in_input(buffer, size);
  if (!found) {
    find_in_buffer(buffer, size);
    return -1;
  }
  int64_t offset = found - __byway_tracer.input;
  __byway_shadow_input(buffer, (uint64_t)offset, size);
  relay.next = (uint32_t)(offset + (int64_t)size);
  return offset;
}

bool __byway_was_all_received(void) {
  return __byway_tracer.area && relay.serial == __byway_tracer.serial &&
         relay.next == __byway_tracer.input_size;
}

/* Before bytes from `offset` of the input go to a descriptor, through `stream` unless that is NULL.
 */
static void sending(uint32_t offset, size_t size, int descriptor, FILE *stream) {
  int saved = errno;
  if (offset != TRACE_NOWHERE &&
      (descriptor = stream ? fileno(stream) : descriptor) > STDERR_FILENO) {
    __byway_sent(offset, size);
    if ((descriptor != relay.descriptor || offset == __byway_tracer.content_start) &&
        model_input_offset(stream ? ftello(stream) : lseek(descriptor, 0, SEEK_CUR)) == offset)
      __byway_add_input_file(descriptor);
    relay.descriptor = descriptor;
  }
  errno = saved;
}

static void writing(const void *buffer, size_t size, int descriptor, FILE *stream) {
  enum { HEADER_LIMIT = 256 }; /* of the program's own, before the input */
  uint32_t offset = TRACE_NOWHERE;
  size_t skipped = 0;
  for (; skipped < size && skipped < HEADER_LIMIT && offset == TRACE_NOWHERE; skipped++)
    offset = __byway_origin((const char *)buffer + skipped);
  if (skipped > 1 && offset != TRACE_NOWHERE &&
      (stream ? stream != stdout && stream != stderr : descriptor > STDERR_FILENO))
    __byway_sent(offset, size - skipped + 1);
  else
    sending(offset, size, descriptor, stream);
}

ssize_t MODEL(write)(int descriptor, const void *buffer, size_t size) {
  writing(buffer, size, descriptor, NULL);
  model_return(model_argument(2, size));
  return write(descriptor, buffer, size);
}

ssize_t MODEL(pwrite)(int descriptor, const void *buffer, size_t size, off_t offset) {
  writing(buffer, size, descriptor, NULL);
  return pwrite(descriptor, buffer, size, offset);
}
SAME_MODEL(pwrite64, pwrite);

ssize_t MODEL(writev)(int descriptor, const struct iovec *parts, int count) {
  for (int i = 0; i < count; i++)
    writing(parts[i].iov_base, parts[i].iov_len, descriptor, NULL);
  return writev(descriptor, parts, count);
}

ssize_t MODEL(sendto)(int descriptor, const void *buffer, size_t size, int flags,
                      const struct sockaddr *address, socklen_t address_size) {
  writing(buffer, size, descriptor, NULL);
  model_return(model_argument(2, size));
  return sendto(descriptor, buffer, size, flags, address, address_size);
}

ssize_t MODEL(send)(int descriptor, const void *buffer, size_t size, int flags) {
  return MODEL(sendto)(descriptor, buffer, size, flags, NULL, 0);
}

ssize_t MODEL(sendmsg)(int descriptor, const struct msghdr *message, int flags) {
  for (size_t i = 0; i < message->msg_iovlen; i++)
    writing(message->msg_iov[i].iov_base, message->msg_iov[i].iov_len, descriptor, NULL);
  return sendmsg(descriptor, message, flags);
}

size_t MODEL(fwrite)(const void *buffer, size_t size, size_t count, FILE *stream) {
  writing(buffer, size * count, -1, stream);
  model_return(model_argument(2, count));
  return fwrite(buffer, size, count, stream);
}
SAME_MODEL(fwrite_unlocked, fwrite);

int MODEL(fputs)(const char *text, FILE *stream) {
  writing(text, strlen(text), -1, stream);
  return fputs(text, stream);
}
SAME_MODEL(fputs_unlocked, fputs);

int MODEL(fputc)(int character, FILE *stream) {
  NodeId byte = __byway_resize(model_argument(0, character), 8, false);
  if (byte && tracer_node(byte)->op == NODE_BYTE)
    sending(tracer_node(byte)->a, 1, -1, stream);
  return fputc(character, stream);
}
SAME_MODEL(putc, fputc);
SAME_MODEL(fputc_unlocked, fputc);
SAME_MODEL(putc_unlocked, fputc);

/* Standard input is a file, on which the calls for sockets fail. What is peeked at comes again. */
static ssize_t was_received(const char *name, ssize_t got, int descriptor,
                            const struct iovec *parts, size_t count, int flags) {
  uint32_t next = relay.next;
  if (got < 0 && errno == ENOTSOCK && __byway_is_input(descriptor))
    __byway_lost(name);
  __byway_parts_read(got, parts, count, -1);
  if (flags & MSG_PEEK)
    relay.next = next;
  return got;
}

ssize_t MODEL(recv)(int descriptor, void *buffer, size_t size, int flags) {
  return was_received("recv", recv(descriptor, buffer, size, flags), descriptor,
                      &(struct iovec){buffer, size}, 1, flags);
}

ssize_t MODEL(__recv_chk)(int descriptor, void *buffer, size_t size, size_t room, int flags) {
  (void)room;
  return MODEL(recv)(descriptor, buffer, size, flags);
}

ssize_t MODEL(recvfrom)(int descriptor, void *buffer, size_t size, int flags,
                        struct sockaddr *address, socklen_t *address_size) {
  return was_received("recvfrom", recvfrom(descriptor, buffer, size, flags, address, address_size),
                      descriptor, &(struct iovec){buffer, size}, 1, flags);
}

ssize_t MODEL(recvmsg)(int descriptor, struct msghdr *message, int flags) {
  ssize_t got = recvmsg(descriptor, message, flags);
  return was_received("recvmsg", got, descriptor, message->msg_iov, message->msg_iovlen, flags);
}

/* The environment keeps a copy of the value. */
int MODEL(setenv)(const char *name, const char *value, int overwrites) {
  int result = setenv(name, value, overwrites);
  char *copy = result == 0 ? getenv(name) : NULL;
  if (copy && strcmp(copy, value) == 0)
    __byway_shadow_copy(copy, value, strlen(value) + 1);
  return result;
}
