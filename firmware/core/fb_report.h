/* The lines that the board sends about itself. docs/protocol.md lists their fields. */
#ifndef FB_REPORT_H
#define FB_REPORT_H

#include "fb_app.h"
#include "fb_recorder.h"

void fb_report_identity(const fb_app *app);

void fb_report_live(const fb_event *now, const fb_device *device, fb_scene shown,
                    const fb_raw *raw);

void fb_report_drill(uint32_t seconds, const fb_state *state, const fb_raw *raw);

/* How a calibration ended. `saved` is false if the EEPROM failed. */
void fb_report_calibration(const fb_device *device, uint8_t outcome, bool saved);

void fb_report_event(const fb_event *event);

void fb_report_incident(const fb_incident *incident, const fb_event *end);

void fb_report_trace(uint16_t incident, const fb_trace *trace);

void fb_report_pins(void);

void fb_report_probe(void);

#endif
