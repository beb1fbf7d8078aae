/* Documents made from the commands' option tables, so that none can fall behind the parser. Each
 * function adds a whole file to `page`. */
#pragma once

#include "cli/options.h"

void manual_overview(Text *page);
void manual_command(Text *page, const CliCommand *command);
void manual_wrapper(Text *page);

void completion_bash(Text *page);
void completion_zsh(Text *page);
