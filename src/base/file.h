/* Files and directories. Paths that are returned belong to the caller. */
#pragma once

#include "base/error.h"

/* Replaces `content` with the file's bytes. A NUL, which is not counted, follows them. */
bool file_read(const char *path, Bytes *content, Error *error);

/* Reads a file that a person typed as lines, without a byte-order mark or line endings. */
bool file_read_lines(const char *path, Strings *lines, Error *error);

/* Likewise for the content that file_read gave. A pipe cannot be read a second time. */
bool file_split_lines(const char *path, const Bytes *content, Strings *lines, Error *error);

/* Writes a file whole or not at all, and opens it to no one who could not read the one before. A
 * device, a pipe and this process's own output are written to in place. */
bool file_write(const char *path, const void *data, size_t size, Error *error);

/* Likewise. The file is executable from the moment that it appears. */
bool file_write_executable(const char *path, const void *data, size_t size, Error *error);
bool file_copy_executable(const char *from, const char *to, Error *error);

/* Writes a file of byway's own whole or not at all, keeping it in `staging`, a directory on the
 * same file system, until it is finished. */
bool file_write_via(const char *staging, const char *path, const void *data, size_t size,
                    Error *error);

/* Writes everything to a descriptor. On failure errno says why. */
bool file_write_all(int descriptor, const void *data, size_t size);

bool file_exists(const char *path);
bool file_is_directory(const char *path);
bool file_is_regular(const char *path);

/* Whether both paths, which may be NULL, lead to one regular file. */
bool file_is_same(const char *a, const char *b);

/* Makes a directory and any missing parents. */
bool file_make_directories(const char *path, Error *error);

/* Makes a new private directory in `parent`, or in $TMPDIR if that is NULL. */
char *file_make_temporary_directory(const char *parent, Error *error);

/* Removes what byway itself created at `path`, without following links. */
void file_remove_tree(const char *path);

/* Adds the names in a directory, sorted, without "." and "..". */
bool file_list(const char *directory, Strings *names, Error *error);

/* The part after the last slash, and a copy of the part before it. */
const char *file_name(const char *path);
char *file_directory(const char *path);

/* Whether `path` is `tail`, or ends with a slash and that. */
bool file_ends_with(const char *path, const char *tail);

/* `path` from the root, with links left as they are. It need not exist. */
char *file_absolute(const char *path);

/* `path` as seen from `directory`: unchanged if it is absolute. */
char *file_resolve(const char *directory, const char *path);

/* A path below the prefix that byway runs from: "lib/byway" is beside the "bin" that holds it. */
char *file_in_installation(const char *relative);
