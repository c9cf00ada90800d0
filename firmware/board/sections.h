/* The addresses that the linker script defines. */
#ifndef SECTIONS_H
#define SECTIONS_H

#include <stddef.h>
#include <stdint.h>

extern const uint32_t image_start[], image_end[], data_load[];
extern uint32_t data_start[], data_end[], bss_start[], bss_end[], stack_top[];

static inline size_t section_words(const uint32_t *start, const uint32_t *end) {
    return ((uintptr_t)end - (uintptr_t)start) / sizeof *start;
}

#endif
