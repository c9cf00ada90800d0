/* PCA-PNN (Andrew et al., Sensors 2016): baseline corrections, one projection, Gaussian kernels. */
#include "fb_material_fixed.h"
#include "fb_material_network.h"

#if FB_MATERIAL_PAPER

/* The square root of the sum of squares, rounded down. */
static int32_t length_of(const int32_t values[FB_MATERIAL_CHANNELS]) {
    int64_t squares = 0;
    for (unsigned channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
        squares += (int64_t)values[channel] * values[channel];
    }
    int32_t root = 0;
    for (int32_t bit = 1 << 30; bit > 0; bit >>= 1) {
        if ((int64_t)(root | bit) * (root | bit) <= squares) {
            root |= bit;
        }
    }
    return root;
}

static int64_t ratio(int32_t top, int32_t bottom) {
    return top * (INT64_C(1) << FB_MATERIAL_RATIO_BITS) / bottom;
}

static int32_t log_of_reading(int32_t value) {
    return fb_material_log2(value) - fb_material_log2(FB_MATERIAL_SCALE);
}

static int64_t correct(uint8_t kind, int32_t value, int32_t length, int32_t first, int32_t mean) {
    switch (kind) {
    case FB_MATERIAL_RLSSV: {
        const int32_t total = 2 * log_of_reading(length);
        const bool at_pole = total > -FB_MATERIAL_POLE_MARGIN && total < FB_MATERIAL_POLE_MARGIN;
        return ratio(log_of_reading(value), at_pole ? FB_MATERIAL_POLE_MARGIN : total);
    }
    case FB_MATERIAL_RLV:
        return log_of_reading(value) *
               ((int64_t)FB_MATERIAL_SCALE << (FB_MATERIAL_RATIO_BITS - FB_MATERIAL_LOG_BITS)) /
               value;
    case FB_MATERIAL_RSSV:
        return ratio(value, length);
    case FB_MATERIAL_RV:
        return ratio(value, first);
    default:
        return ratio(mean - value, mean);
    }
}

static void measure(fb_material *material, int16_t features[FB_MATERIAL_FEATURES]) {
    int32_t values[FB_MATERIAL_CHANNELS];
    const bool in_baseline = material->rows < FB_MATERIAL_BASELINE_ROWS;
    for (unsigned channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
        const int32_t lowest = fb_material_tables.floors[channel];
        values[channel] = material->held[channel] > lowest ? material->held[channel] : lowest;
        if (material->rows == 0) {
            material->first[channel] = values[channel];
        }
        if (in_baseline) {
            material->baseline_sum[channel] += values[channel];
        }
    }
    const int32_t length = length_of(values);
    const int32_t baseline_rows = in_baseline ? material->rows + 1 : FB_MATERIAL_BASELINE_ROWS;
    for (unsigned channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
        const int32_t mean = (int32_t)(material->baseline_sum[channel] / baseline_rows);
        for (unsigned block = 0; block < FB_MATERIAL_CORRECTIONS; block++) {
            const unsigned feature = block * FB_MATERIAL_CHANNELS + channel;
            const int64_t raw = correct(fb_material_tables.corrections[block], values[channel],
                                        length, material->first[channel], mean);
            features[feature] = fb_material_narrow(raw, feature);
        }
    }
}

void fb_material_locate(fb_material *material, int16_t point[FB_MATERIAL_AXES]) {
    int16_t features[FB_MATERIAL_FEATURES];
    measure(material, features);
    for (unsigned axis = 0; axis < FB_MATERIAL_AXES; axis++) {
        int64_t sum = 0;
        for (unsigned feature = 0; feature < FB_MATERIAL_FEATURES; feature++) {
            sum += (int64_t)fb_material_tables.projection[axis][feature] * features[feature];
        }
        point[axis] =
            (int16_t)fb_material_clamp(sum >> FB_MATERIAL_PROJECTION_SHIFT, FB_MATERIAL_AXIS_LIMIT);
    }
}

int32_t fb_material_distance(const int16_t point[FB_MATERIAL_AXES], unsigned pattern) {
    const int16_t *centre = fb_material_tables.patterns[pattern];
    int32_t distance = 0;
    /* Nearly all of the time goes here. Unrolled, an axis takes four instructions. */
#pragma GCC unroll 32
    for (unsigned axis = 0; axis < FB_MATERIAL_AXES; axis++) {
        const int32_t gap = point[axis] - centre[axis];
        distance += gap * gap;
    }
    return distance;
}

int32_t fb_material_penalty(int32_t distance) {
    /* The projection's unit is chosen so that the kernel's exponent is the distance itself. */
    return distance;
}

bool fb_material_is_far(const int16_t point[FB_MATERIAL_AXES], unsigned pattern, int32_t penalty,
                        int32_t distance) {
    /* With few classes of many cheap patterns, asking would cost more than it saves. */
    (void)point, (void)pattern, (void)penalty, (void)distance;
    return false;
}

#endif
