int check(const char *word);

static inline int is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}
