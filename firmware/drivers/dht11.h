/* The single wire of a DHT11 or DHT22. TIM7 times the start pulse and the edges, which come in by
 * EXTI. */
#ifndef DHT11_H
#define DHT11_H

#include "fb_board.h"
#include "fb_device.h"
#include "fb_port.h"
#include "stm32l1.h"

#define DHT11_EXTI_LINE (FB_PIN_DHT11 % 16)
#define DHT11_EDGE_IRQ                                                                             \
    (DHT11_EXTI_LINE < 5    ? EXTI0_IRQ + DHT11_EXTI_LINE                                          \
     : DHT11_EXTI_LINE < 10 ? EXTI9_5_IRQ                                                          \
                            : EXTI15_10_IRQ)

void dht11_start(void);

/* Begins a read, which ends 38 ms later whatever the sensor does, and then wakes the main loop. */
void dht11_request(void);

/* Once per finished read: fills `raw->frame` and `raw->line`, and returns true. */
bool dht11_take(fb_raw *raw);

/* Fills in the edges and bits of the last read. */
void dht11_probe(fb_probe *probe);

void dht11_timer_handler(void);
void dht11_edge_handler(void);

#endif
