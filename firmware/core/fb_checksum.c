#include "fb_checksum.h"

uint16_t fb_checksum_bytes(const void *bytes, size_t count) {
    const uint8_t *next = bytes;
    uint32_t crc = 0xFFFF;
    for (const uint8_t *end = next + count; next != end; ++next) {
        /* The polynomial x^16 + x^12 + x^5 + 1, a byte at a time. */
        uint32_t top = ((crc >> 8) & 0xFFu) ^ *next;
        top ^= top >> 4;
        crc = (crc << 8) ^ (top << 12) ^ (top << 5) ^ top;
    }
    return (uint16_t)crc;
}

uint32_t fb_checksum_words(const uint32_t *words, size_t count, uint32_t seed) {
    for (const uint32_t *end = words + count; words != end; ++words) {
        seed = (*words ^ (seed << 13 | seed >> 19)) * 0x9E3779B1u + 1u;
    }
    return seed;
}
