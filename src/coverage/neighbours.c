/* Tokens and braces are enough. The rest of a statement goes with its start; a closing brace with
 * the last statement before it, or with the block's first if the last jumps away; and all else with
 * the next line of code. */
#include "coverage/neighbours.h"

#include "program/columns.h"

typedef struct {
  uint32_t header;      /* the point of the `if`, or the like, that it belongs to */
  uint32_t first, last; /* the points of the first statement, and of the latest */
  bool last_jumps, is_switch;
} Block;

typedef struct {
  Listing *source;
  Layout layout;
  uint32_t line_count;
  bool *is_left_out, *is_directive; /* by line */

  SourceLine entry;
  Vec(Block) blocks;
  Indices waiting;    /* lines that go with the next code */
  uint32_t statement; /* the latest point in this statement; POINTS_NONE before its first */
  bool is_between;    /* no statement has begun */
  bool is_leading;    /* the statement's first point will be its block's `last` */
  bool is_label, is_switch;
  unsigned parentheses;
} Scan;

/* The line's token number `index`, or NULL. */
static const Token *token_at(const Scan *scan, uint32_t line, uint32_t index) {
  const uint32_t *first = &scan->layout.first_of_line.items[line - 1];
  return first[0] + index < first[1] ? &scan->layout.tokens.items[first[0] + index].token : NULL;
}

static bool is_word(const Token *token, const char *word) {
  return token && token_is(token, word);
}

static bool continues_on_next_line(const Scan *scan, uint32_t line) {
  const uint32_t *first = &scan->layout.first_of_line.items[line - 1];
  const Token *last = first[1] > first[0] ? token_at(scan, line, first[1] - first[0] - 1) : NULL;
  return last && last->start[last->length - 1] == '\\';
}

/* A group between #if, #else and #endif that holds no code was left out, directives and all. */
static void judge_group(Scan *scan, uint32_t first, uint32_t last) {
  for (uint32_t line = first; line <= last; line++)
    if (lines_point(scan->source, line) != POINTS_NONE)
      return;
  memset(scan->is_left_out + first, true, last - first + 1);
}

static void read_directives(Scan *scan) {
  Indices open = {0};
  for (uint32_t line = 1; line <= scan->line_count; line++) {
    if (scan->is_directive[line - 1] && continues_on_next_line(scan, line - 1)) {
      scan->is_directive[line] = true;
      continue;
    }
    const Token *word = token_at(scan, line, 1);
    if (!(scan->is_directive[line] = is_word(token_at(scan, line, 0), "#")) || !word)
      continue;
    bool divides = word->length > 2 && text_starts_with(word->start, "el");
    if ((divides || token_is(word, "endif")) && open.count)
      judge_group(scan, vec_pop(&open), line);
    if (divides || (word->length > 1 && text_starts_with(word->start, "if")))
      vec_push(&open, line);
  }
  vec_free(&open);
}

static void settle_waiting(Scan *scan, uint32_t point) {
  vec_each (line, &scan->waiting)
    lines_set(scan->source, *line, (SourceLine){point, scan->entry.function});
  scan->waiting.count = 0;
}

static void see_code(Scan *scan, uint32_t point) {
  settle_waiting(scan, point);
  scan->statement = point;
  for (size_t i = scan->blocks.count; i-- && scan->blocks.items[i].first == POINTS_NONE;)
    scan->blocks.items[i].first = point;
  if (scan->is_leading)
    vec_last(&scan->blocks).last = point;
  scan->is_leading = false;
}

/* The point that the brace which closes the innermost block goes with. */
static uint32_t closing_point(const Scan *scan) {
  for (size_t i = scan->blocks.count; i--;) {
    const Block *block = &scan->blocks.items[i];
    bool jumps = block->last_jumps && i + 1 == scan->blocks.count;
    uint32_t point = jumps || block->last == POINTS_NONE ? block->first : block->last;
    if (block->is_switch)
      point = block->header;
    if (point != POINTS_NONE)
      return point;
  }
  return scan->entry.point;
}

static void begin_statement(Scan *scan, const Token *token, const Token *next) {
  scan->is_between = false;
  scan->is_leading = !token_is(token, "else");
  scan->is_switch = token_is(token, "switch");
  scan->is_label = token_is(token, "case") || is_word(next, ":");
  vec_last(&scan->blocks).last_jumps = token_is(token, "return") || token_is(token, "goto") ||
                                       token_is(token, "break") || token_is(token, "continue");
}

static void read_token(Scan *scan, const Token *token) {
  scan->parentheses += token_is_sign(token, "(");
  scan->parentheses -= scan->parentheses && token_is_sign(token, ")");
  if (token_is_sign(token, "{")) {
    vec_push(&scan->blocks,
             (Block){scan->statement, POINTS_NONE, POINTS_NONE, false, scan->is_switch});
  } else if (token_is_sign(token, "}")) {
    settle_waiting(scan, closing_point(scan));
    scan->blocks.count--;
  } else if (scan->parentheses || !token_is_sign(token, scan->is_label ? ";:" : ";")) {
    return;
  }
  scan->is_between = true;
  scan->is_leading = false;
  scan->statement = POINTS_NONE;
}

/* The code at a closing brace leaves the block, or the function. It tells whether the block ran
 * only where there is no other, as when all that the block does is set local variables. */
static uint32_t own_point(Scan *scan, uint32_t line, uint32_t index) {
  const Token *second = token_at(scan, line, index + 1);
  const Block *block = &vec_last(&scan->blocks);
  uint32_t point = lines_point(scan->source, line);
  if (!is_word(token_at(scan, line, index), "}"))
    return point;
  if (block->first == POINTS_NONE && point != POINTS_NONE && (!second || token_is(second, "else")))
    see_code(scan, point);
  if (is_word(second, "else") && block->header != POINTS_NONE) {
    if (is_word(token_at(scan, line, index + 2), "if"))
      return point;
    settle_waiting(scan, closing_point(scan));
    vec_push(&scan->waiting, line); /* one side or the other ends or starts here */
    settle_waiting(scan, block->header);
    return POINTS_NONE;
  }
  if (!second)
    vec_push(&scan->waiting, line);
  return second ? point : POINTS_NONE;
}

static void read_line(Scan *scan, uint32_t line, uint32_t index) {
  const Token *token = token_at(scan, line, index);
  uint32_t point = own_point(scan, line, index);
  if (point == POINTS_NONE && !is_word(token, "}")) {
    vec_push(&scan->waiting, line);
    if (scan->statement != POINTS_NONE && (scan->is_switch || !is_word(token, "{")))
      settle_waiting(scan, scan->statement);
  }
  for (; scan->blocks.count && (token = token_at(scan, line, index)); index++) {
    if (!token_is_sign(token, "{}")) {
      if (scan->is_between)
        begin_statement(scan, token, token_at(scan, line, index + 1));
      if (point != POINTS_NONE)
        see_code(scan, point);
    }
    read_token(scan, token);
  }
}

/* Moves to just after the brace that opens the body. A function that a macro defines has none. */
static bool find_body(const Scan *scan, uint32_t *line, uint32_t *index, uint32_t end) {
  for (; *line < end; ++*line) {
    const Token *token;
    for (*index = 0; !scan->is_directive[*line] && (token = token_at(scan, *line, (*index)++));)
      if (token_is_sign(token, "{"))
        return true;
    if (lines_point(scan->source, *line) != POINTS_NONE)
      break;
  }
  return false;
}

static void read_function(Scan *scan, const FunctionStart *start, uint32_t end) {
  uint32_t line = start->line, index = 0;
  if (!find_body(scan, &line, &index, end))
    return;
  if (lines_point(scan->source, line) == POINTS_NONE)
    lines_set(scan->source, line, start->entry);
  scan->entry = start->entry;
  scan->blocks.count = scan->waiting.count = scan->parentheses = 0;
  vec_push(&scan->blocks, (Block){POINTS_NONE, start->entry.point, POINTS_NONE, false, false});
  scan->is_between = true;
  scan->statement = POINTS_NONE;
  for (; line < end && scan->blocks.count; line++, index = 0) {
    if (scan->is_left_out[line] || !token_at(scan, line, index))
      continue;
    if (scan->is_directive[line])
      vec_push(&scan->waiting, line);
    else
      read_line(scan, line, index);
  }
}

void neighbours_add(Listing *source, const FunctionStarts *starts) {
  Scan scan = {.source = source, .layout = columns_layout(source->text)};
  scan.line_count = (uint32_t)MAX(scan.layout.first_of_line.count, 1) - 1;
  scan.is_left_out = memory_new(scan.line_count + 1, sizeof(bool));
  scan.is_directive = memory_new(scan.line_count + 1, sizeof(bool));
  read_directives(&scan);
  for (size_t i = 0; i < starts->count; i++) {
    uint32_t next = i + 1 < starts->count ? starts->items[i + 1].line : UINT32_MAX;
    read_function(&scan, &starts->items[i], MIN(next, scan.line_count + 1));
  }
  free(scan.is_left_out);
  free(scan.is_directive);
  vec_free(&scan.blocks);
  vec_free(&scan.waiting);
  columns_free(&scan.layout);
}
