/* An m2cgen model, which gives a score for each class. Its rows are doubles already. */
#include "contender.h"
#include "model.h"

int32_t contender_answer(const void *row) {
    double scores[CLASSES];
    score((double *)row, scores);
    int32_t best = 0;
    for (int32_t index = 1; index < CLASSES; index++) {
        if (scores[index] > scores[best]) {
            best = index;
        }
    }
    return best;
}
