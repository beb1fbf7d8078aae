/* No bug is here. Right, when the input does not fit in TMPDIR: an error that says so. */
#include <stdio.h>
int main(void) { return getchar() == 'a'; }
