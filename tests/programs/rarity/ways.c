/* Each "way" gives the model bits of the true side of the one branch on its line, to the nearest
 * bit. Each "share" gives that side's own probability. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum kind { END, WORD, ARROW };
struct token { enum kind kind; const uint8_t *text; };
struct lexer { struct token tokens[4], *next; int is_strict; };
static volatile int hits;

static void *allocate(size_t size) {
  if (size == 0) /* way: 9 */
    size = 1;
  return malloc(size);
}

static int is_arrow(const uint8_t *at) {
  if (at[0] == '-' && at[1] == '>')
    return 1;
  return 0;
}

static void scan(struct lexer *lexer, const uint8_t *at) {
  struct token token = {WORD, at};
  if (is_arrow(at)) /* way: 16 */
    token.kind = ARROW;
  *lexer->next++ = token;
}

static void parse(const struct lexer *lexer, const uint8_t *data) {
  if (lexer->tokens[0].kind == ARROW) /* way: 16, share: 1/3 */
    if (data[2] == '!') /* way: 24 */
      hits++;
  if (lexer->is_strict)
    if (memcmp(data, "never", 5) == 0) /* doubtful */
      hits++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct lexer lexer;
  if (size < 8) /* share: 6/24 */
    return 0;
  free(allocate(16));
  if (data[7] == 'n')
    free(allocate(size - 8));
  lexer.next = lexer.tokens;
  lexer.is_strict = 0;
  scan(&lexer, data);
  parse(&lexer, data);
  return 0;
}
