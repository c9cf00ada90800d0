/* emlearn's trees or naive Bayes. Rows come in the model's own type, so no conversion is counted.
 */
#include "contender.h"
#include "model.h"

int32_t contender_answer(const void *row) {
    return model_predict(row, FEATURES);
}
