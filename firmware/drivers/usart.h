/* The serial port, moving bytes between the wire and fb_serial by interrupt. */
#ifndef USART_H
#define USART_H

#include "fb_board.h"
#include "stm32l1.h"

#define USART_IRQ (USART1_IRQ + FB_USART - 1)

void usart_start(void);

/* Wakes the main loop when a byte has arrived or the last one has gone. */
void usart_handler(void);

#endif
