/* The two functions that GCC calls even in freestanding code. */
#include <stddef.h>

void *memset(void *to, int value, size_t count);
void *memcpy(void *restrict to, const void *restrict from, size_t count);

/* The volatile stores keep GCC from turning each loop into a call to itself. */
__attribute__((used)) void *memset(void *to, int value, size_t count) {
    for (volatile unsigned char *byte = to; count; --count) {
        *byte++ = (unsigned char)value;
    }
    return to;
}

__attribute__((used)) void *memcpy(void *restrict to, const void *restrict from, size_t count) {
    const unsigned char *source = from;
    for (volatile unsigned char *byte = to; count; --count) {
        *byte++ = *source++;
    }
    return to;
}
