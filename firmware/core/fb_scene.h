/* What the outputs show for a device's state. docs/hardware.md has the table. */
#ifndef FB_SCENE_H
#define FB_SCENE_H

#include "fb_board.h"
#include "fb_device.h"

/* In order of priority, the lowest first. */
enum {
    FB_SIGNAL_CLEAN,
    FB_SIGNAL_WAIT,
    FB_SIGNAL_TEST_CO,
    FB_SIGNAL_TEST_FIRE,
    FB_SIGNAL_FAULT,
    FB_SIGNAL_TEST_FAILED,
    FB_SIGNAL_REMOTE_CO,
    FB_SIGNAL_CO,
    FB_SIGNAL_REMOTE_FIRE,
    FB_SIGNAL_SMOLDERING,
    FB_SIGNAL_FLAME,
};

typedef struct {
    uint8_t light;  /* the FB_SIGNAL_ of the LEDs */
    uint8_t sound;  /* that of the buzzer, which is less while hushed */
    uint8_t relays; /* FB_OUTPUT_FIRE_RELAY, _CO_RELAY and _HEALTHY */
    uint8_t call;   /* the FB_ALARM_ that the interconnect passes on */
} fb_scene;

/* The scene after a cycle, given the one before: a fire stays a flame while its class is NF. */
fb_scene fb_scene_of(const fb_device *device, fb_scene before);

/* For an FB_ALARM_ that another board has. */
fb_scene fb_scene_of_remote(uint8_t alarm);

/* The higher signals of the two, and the alarms of both. Only `live` can say that it is healthy. */
fb_scene fb_scene_add(fb_scene live, fb_scene other);

static inline bool fb_alarm_sounds(uint8_t alarm) {
    return alarm == FB_ALARM_FIRE || alarm == FB_ALARM_CO;
}

#endif
