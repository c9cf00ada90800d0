/* The serial port. DMA moves the bytes both ways, so none is lost while the EEPROM stalls the core.
 */
#ifndef USART_H
#define USART_H

#include "fb_board.h"
#include "stm32l1.h"

#define USART_IRQ (USART1_IRQ + FB_USART - 1)
#define USART_DMA_IRQ                                                                              \
    (FB_USART == 1 ? DMA1_Channel4_IRQ : FB_USART == 2 ? DMA1_Channel7_IRQ : DMA1_Channel2_IRQ)

void usart_start(void);

/* These wake the main loop when bytes have stopped arriving, or the last one has gone. */
void usart_handler(void);
void usart_dma_handler(void);

#endif
