/* The analog inputs, sampled by TIM6's trigger and moved by DMA. */
#ifndef ADC_H
#define ADC_H

#include "fb_board.h"
#include "fb_device.h"
#include "fb_port.h"

void adc_start(void);

/* Begins a burst on both MQs at 166.67 kHz, then a slow run on VREFINT and the material pins.
 * Together they take under 3 ms. */
void adc_request(void);

/* Fills in the means, and stops a run that has not finished; then `raw->vref` is 0. */
void adc_take(fb_raw *raw);

/* Fills in the counts of the last burst. */
void adc_probe(fb_probe *probe);

void adc_dma_handler(void);

#endif
