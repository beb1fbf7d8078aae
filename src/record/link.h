/* The flags of a link record. Each is one of these prefixes and a value. They say only what an
 * executable's own headers cannot. */
#pragma once

#define LINK_FILE "file="           /* an archive or a large object, with code that has no record */
#define LINK_WHOLE "whole="         /* such an archive, linked under --whole-archive */
#define LINK_RESERVE "reserve="     /* an archive with records, not all of which the link took */
#define LINK_LIBRARY "library="     /* a -l that byway-cc did not find */
#define LINK_DIRECTORY "directory=" /* where a shared library was */
#define LINK_WRAP "wrap="           /* a symbol under --wrap */
#define LINK_FLAG "flag="           /* for clang, as it is */
