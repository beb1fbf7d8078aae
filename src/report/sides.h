/* The sides of branches in JSON. */
#pragma once

#include "base/json.h"
#include "model/model.h"

/* "true", "false", "default" or "case 7, 9". */
json_t *side_name_json(const Model *model, uint32_t side);

/* An object with the file, line, column and function of a side's branch, and which side it is. */
json_t *side_json(const Model *model, uint32_t side);
