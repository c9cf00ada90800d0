#ifndef FB_CHECKSUM_H
#define FB_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* CRC-16/CCITT-FALSE, for all that is sent or stored. */
uint16_t fb_checksum_bytes(const void *bytes, size_t count);

/* A quicker hash, for what only this image will read again. */
uint32_t fb_checksum_words(const uint32_t *words, size_t count, uint32_t seed);

#endif
