/* A plain floating-point PNN. Features are in units that make the kernel 2^-distance. */
#include "contender.h"
#include "model.h"

/* 2^-x for x >= 0, to four digits: cheaper than a C library's, which the compiler may lack. */
static float half_to_the(float x) {
    if (x >= 126.0f) {
        return 0.0f;
    }
    const int32_t whole = (int32_t)x;
    const float rest = x - (float)whole;
    const union {
        int32_t bits;
        float value;
    } power = {(127 - whole) << 23};
    return power.value * (1.0f + rest * (-0.69191f + rest * (0.23172f - rest * 0.03981f)));
}

int32_t contender_answer(const void *row) {
    const float *features = row;
    float sums[CLASSES] = {0};
    float shortest = __builtin_inff();
    int32_t best = 0;
    for (int32_t pattern = 0; pattern < ITEMS; pattern++) {
        float distance = 0.0f;
        for (int32_t axis = 0; axis < FEATURES; axis++) {
            const float step = features[axis] - patterns[pattern * FEATURES + axis];
            distance += step * step;
        }
        sums[labels[pattern]] += half_to_the(distance);
        /* The nearest pattern answers if every kernel underflows. */
        if (distance < shortest) {
            shortest = distance;
            best = labels[pattern];
        }
    }
    for (int32_t index = 0; index < CLASSES; index++) {
        if (sums[index] > sums[best]) {
            best = index;
        }
    }
    return best;
}
