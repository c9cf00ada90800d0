#include "fb_material.h"

#include "fb_checksum.h"
#include "fb_material_fixed.h"
#include "fb_material_network.h"

void fb_material_init(fb_material *material) {
    *material = (fb_material){.result.index = FB_MATERIAL_UNKNOWN};
}

/* Returns whether every channel has a reading. */
static bool hold(fb_material *material, const int32_t channels[FB_MATERIAL_CHANNELS]) {
    bool complete = true;
    for (unsigned channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
        if (channels[channel] != FB_MATERIAL_MISSING) {
            material->held[channel] =
                fb_material_clamp(channels[channel], FB_MATERIAL_READING_LIMIT);
            material->fresh[channel] = FB_MATERIAL_HOLD_ROWS;
        } else if (material->fresh[channel] > 0) {
            material->fresh[channel]--;
        } else {
            complete = false;
        }
    }
    return complete;
}

/* The logarithm of the sum of two densities, from their logarithms. */
static int32_t add_scores(int32_t one, int32_t other) {
    const int32_t high = one > other ? one : other;
    const int32_t step = (one > other ? one - other : other - one) >> FB_MATERIAL_SUM_STEP_BITS;
    return step < FB_MATERIAL_SUM_STEPS ? high + fb_material_tables.gains[step] : high;
}

/* A class's score. Lowers `nearest` to the squared distance to its nearest pattern. */
static int32_t class_score(const int16_t point[FB_MATERIAL_AXES], unsigned first, unsigned count,
                           int32_t *nearest) {
    int32_t sum = 0;
    for (unsigned pattern = first; pattern < first + count; pattern++) {
        const int32_t distance = fb_material_distance(point, pattern);
        const int32_t score = fb_material_tables.biases[pattern] - fb_material_penalty(distance);
        sum = pattern == first ? score : add_scores(sum, score);
        *nearest = distance < *nearest ? distance : *nearest;
    }
    return sum;
}

/* Whether a class certainly scores no more than `rival`, and has no pattern within `reach`. */
static bool is_out(const int16_t point[FB_MATERIAL_AXES], unsigned first, unsigned count,
                   int32_t rival, int32_t reach) {
    /* A sum exceeds its highest score by at most the largest gain for each other one. */
    const int32_t enough = rival - (int32_t)(count - 1) * fb_material_tables.gains[0];
    for (unsigned pattern = first; pattern < first + count; pattern++) {
        if (!fb_material_is_far(point, pattern, fb_material_tables.biases[pattern] - enough,
                                reach)) {
            return false;
        }
    }
    return true;
}

static fb_material_result decide(const int16_t point[FB_MATERIAL_AXES]) {
    int32_t best = INT32_MIN;
    int32_t second = INT32_MIN;
    int32_t nearest = INT32_MAX;
    uint8_t winner = 0;
    unsigned first = 0;
    for (uint8_t index = 0; index < FB_MATERIAL_CLASSES; index++) {
        const unsigned count = fb_material_tables.counts[index];
        /* Only the two best classes count, and one pattern within reach is enough. */
        const int32_t reach = nearest > FB_MATERIAL_REACH ? FB_MATERIAL_REACH : 0;
        if (index < 2 || !is_out(point, first, count, second, reach)) {
            const int32_t sum = class_score(point, first, count, &nearest);
            if (sum > best) {
                second = best;
                best = sum;
                winner = index;
            } else if (sum > second) {
                second = sum;
            }
        }
        first += count;
    }
    return (fb_material_result){
        .score = best - second,
        .index = nearest > FB_MATERIAL_REACH ? FB_MATERIAL_UNKNOWN : winner,
    };
}

void fb_material_step(fb_material *material, const int32_t channels[FB_MATERIAL_CHANNELS]) {
    if (!hold(material, channels)) {
        material->result = (fb_material_result){.index = FB_MATERIAL_UNKNOWN};
        return;
    }
    int16_t point[FB_MATERIAL_AXES];
    fb_material_locate(material, point);
    if (material->rows < FB_MATERIAL_BASELINE_ROWS) {
        material->rows++;
    }
    material->result = decide(point);
}

const char *fb_material_name(uint8_t index) {
    const unsigned entry = index < FB_MATERIAL_CLASSES ? index : FB_MATERIAL_CLASSES;
    return (const char *)&fb_material_tables.names[fb_material_tables.name_starts[entry]];
}

bool fb_material_intact(void) {
    return fb_checksum_bytes(&fb_material_tables, FB_MATERIAL_TABLE_BYTES) == FB_MATERIAL_CHECKSUM;
}
