/* What the stages `options` and `combine` share. */
#pragma once

#include "search/options/edits.h"
#include "search/stages/stage.h"

bool options_apply(const Setting *setting);

Editing options_editing(Stage *stage);

/* Offers `content` under a command, unless that is too long or not allowed. */
void options_offer(Stage *stage, Origin origin, const Strings *command, Bytes content);
