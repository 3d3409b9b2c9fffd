// usage: host LIBRARY MILLISECONDS
// Calls the library's kernel, for at most that much processor time, and prints its checksum.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

int main(int count, char **arguments) {
  void *library = dlopen(arguments[1], RTLD_NOW);
  void (*test)(unsigned *in, unsigned long *out) = library ? dlsym(library, "test") : NULL;
  if (!test) {
    fputs(dlerror(), stderr);
    return 1;
  }
  long most = atol(arguments[2]);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {most / 1000, most % 1000 * 1000}}, NULL);
  unsigned in[2] = {0};
  unsigned long out = 0;
  test(in, &out);
  printf("%lu", out);
}
