/* Eight separate bugs: NAME VALU TITL AUTH SMA1 SMA2 OPEN CLOS. Right: eight findings with
 * sanitizers, and the last six without. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void put(char *to,const uint8_t *from,size_t n){ memcpy(to,from,n); }
static int length(const char *s){ return (int)strlen(s); }
static void smash_a(const uint8_t *d){ char b[8]; for(int i=0;i<200;i++) ((volatile char*)b)[i]='A'; }
static void smash_b(const uint8_t *d){ char b[16]; for(int i=0;i<300;i++) ((volatile char*)b)[i]='A'; }
struct ops { void (*open)(void); void (*close)(void); } ops;
const char *title, *author; volatile int sink;
int LLVMFuzzerTestOneInput(const uint8_t *d,size_t n){
  if(n<40) return 0;
  char *name=malloc(8), *value=malloc(16);
  if(!memcmp(d,"NAME",4)) put(name,d+4,9);
  if(!memcmp(d,"VALU",4)) put(value,d+4,17);
  if(!memcmp(d,"TITL",4)) sink=length(title);
  if(!memcmp(d,"AUTH",4)) sink=length(author);
  if(!memcmp(d,"SMA1",4)) smash_a(d);
  if(!memcmp(d,"SMA2",4)) smash_b(d);
  if(!memcmp(d,"OPEN",4)) ops.open();
  if(!memcmp(d,"CLOS",4)) ops.close();
  free(name); free(value);
  return 0;
}
