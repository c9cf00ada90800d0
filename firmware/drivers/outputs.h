/* The pins of the FB_OUTPUT_ bits, each active high or low, or left out, as the settings say. */
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include <stdint.h>

/* All start inactive, without a glitch. */
void outputs_start(void);

/* Sets the pins of the `changed` bits. */
void outputs_write(uint32_t active, uint32_t changed);

#endif
