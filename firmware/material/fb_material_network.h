/* What fb_material.c needs from a method. fb_material_paper.c or fb_material_shaped.c gives it. */
#ifndef FB_MATERIAL_NETWORK_H
#define FB_MATERIAL_NETWORK_H

#include "fb_material.h"

/* Turns the held readings into the point that is compared with the patterns. */
void fb_material_locate(fb_material *material, int16_t point[FB_MATERIAL_AXES]);

/* The squared distance from the point to one pattern. */
int32_t fb_material_distance(const int16_t point[FB_MATERIAL_AXES], unsigned pattern);

/* By how much the kernel's score falls at a squared distance. */
int32_t fb_material_penalty(int32_t distance);

/* True only if the pattern's penalty is at least `penalty` and its squared distance is over
 * `distance`. It is a short cut, and may say false although both hold. */
bool fb_material_is_far(const int16_t point[FB_MATERIAL_AXES], unsigned pattern, int32_t penalty,
                        int32_t distance);

#endif
