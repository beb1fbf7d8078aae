/* A line that is read as wide characters, and split there. */
#include <stdio.h>
#include <wchar.h>

int main(int argc, char **argv) {
  wchar_t line[64] = L"", *rest;
  FILE *file = fopen(argv[1], "r");
  fgetws(line, 64, file);
  fclose(file);
  wchar_t *key = wcstok(line, L"=", &rest), *value = key ? wcstok(NULL, L"=", &rest) : NULL;
  return value && wcsncmp(key, L"Opacity", 7) == 0 && wcstod(value, NULL) == 0.625 ? 42 : 0;
}
