#include "fb_checksum.h"

/* (bits * x^16) modulo x^16 + x^12 + x^5 + 1, in the low half. The first three lines are the long
 * division, for all 32 bits at once. */
static inline __attribute__((always_inline)) uint32_t remainder_of(uint32_t bits) {
    uint32_t quotient = bits ^ bits >> 4 ^ bits >> 11 ^ bits >> 16;
    quotient ^= quotient >> 8 ^ quotient >> 22;
    quotient ^= quotient >> 16;
    return quotient ^ quotient << 5 ^ quotient << 12;
}

uint16_t fb_checksum_bytes(const void *bytes, size_t count) {
    const uint8_t *next = bytes;
    const uint8_t *const end = next + count;
    uint32_t crc = 0xFFFF;
    for (size_t odd = count % 4; odd; --odd) {
        crc = crc << 8 ^ remainder_of((crc >> 8 & 0xFFu) ^ *next++);
    }
    for (; next != end; next += 4) {
        const uint32_t four =
            (uint32_t)next[0] << 24 | (uint32_t)next[1] << 16 | (uint32_t)next[2] << 8 | next[3];
        crc = remainder_of(four ^ crc << 16);
    }
    return (uint16_t)crc;
}

uint32_t fb_checksum_words(const uint32_t *words, size_t count, uint32_t seed) {
    for (const uint32_t *end = words + count; words != end; ++words) {
        seed = (*words ^ (seed << 13 | seed >> 19)) * 0x9E3779B1u + 1u;
    }
    return seed;
}
