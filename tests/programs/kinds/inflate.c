/* A record in a gzip stream that zlib inflates in pieces, behind a header with the stream's size. */
// flags: -lz
#include "../depth/input.h"

#include <zlib.h>

int main(int argc, char **argv) {
  uint8_t out[512];
  read_input(argv);
  if (size < 6 || memcmp(input, "PAK", 3) || 4U + input[3] > size)
    return refuse("not a package");
  z_stream stream = {.next_in = input + 4, .avail_in = input[3], .next_out = out};
  int status = inflateInit2(&stream, 31);
  while (status == Z_OK && stream.total_out < 400) {
    stream.avail_out = 16;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  uint32_t serial;
  memcpy(&serial, out + 40, sizeof serial);
  if (status != Z_STREAM_END || stream.total_out < 44)
    return refuse("a corrupt stream");
  return memcmp(out, "manifest", 8) == 0 && serial * 7 == 0x1234567 * 7 ? 42 : 0;
}
