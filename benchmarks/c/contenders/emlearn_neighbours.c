/* emlearn's nearest neighbours. */
#include "contender.h"
#include "model.h"

int32_t contender_answer(const void *row) {
    static EmlNeighborsDistanceItem distances[ITEMS];
    int16_t answer = -1;
    eml_neighbors_predict(&model, row, FEATURES, distances, ITEMS, &answer);
    return answer;
}
