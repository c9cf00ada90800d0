/* The MQ-7's heater switch: 5 V, or 1.4 V by PWM. Without a switch these do nothing. */
#ifndef HEATER_H
#define HEATER_H

#include <stdbool.h>

/* Starts with the heater off. */
void heater_start(void);

void heater_set(bool high);

#endif
