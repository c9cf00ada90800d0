/* The functions that GCC calls even in freestanding code. Those that nobody calls are left out. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void *memset(void *to, int value, size_t count);
void *memmove(void *to, const void *from, size_t count);
void *memcpy(void *restrict to, const void *restrict from, size_t count);
int memcmp(const void *left, const void *right, size_t count);
size_t strlen(const char *text);

/* The volatile accesses keep GCC from turning each loop into a call to itself. */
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

void *memmove(void *to, const void *from, size_t count) {
    const bool upwards = (uintptr_t)to > (uintptr_t)from;
    for (size_t done = 0; done < count; ++done) {
        const size_t index = upwards ? count - 1 - done : done;
        ((volatile unsigned char *)to)[index] = ((const unsigned char *)from)[index];
    }
    return to;
}

int memcmp(const void *left, const void *right, size_t count) {
    const volatile unsigned char *one = left, *other = right;
    int difference = 0;
    while (count-- && !difference) {
        difference = *one++ - *other++;
    }
    return difference;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (((const volatile char *)text)[length]) {
        ++length;
    }
    return length;
}
