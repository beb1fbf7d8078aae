/* Completion scripts for bash and zsh. */
#include "pages/pages.h"

#include <ctype.h>

typedef enum { VALUE_NONE, VALUE_FREE, VALUE_CHOICE, VALUE_PATH } ValueKind;

static ValueKind value_kind(const Option *option) {
  static const char *const paths[] = {"FILE", "DIR", "OUT", "DICT", "PATH", "PATCH", "CORPUS"};
  if (option->kind == OPTION_FLAG)
    return VALUE_NONE;
  if (islower((unsigned char)*option->value)) /* words to type as they are, as in "a|b" */
    return VALUE_CHOICE;
  for (size_t index = 0; index < COUNT_OF(paths); index++)
    if (text_ends_with(option->value, paths[index]))
      return VALUE_PATH;
  return VALUE_FREE;
}

static void add_choices(Text *text, const Option *option) {
  for (const char *at = option->value; *at; at++)
    text_add(text, "%c", *at == '|' ? ' ' : *at);
}

static void add_bash_value(Text *page, const Option *option) {
  text_add(page, "    --%s", option->name);
  if (option->letter)
    text_add(page, " | -%c", option->letter);
  text_add(page, ") kind=%s words='", value_kind(option) == VALUE_PATH ? "path" : "value");
  if (value_kind(option) == VALUE_CHOICE)
    add_choices(page, option);
  text_add(page, "' ;;\n");
}

static void add_bash_command(Text *page, const CliCommand *command) {
  Options options = options_documented(command);
  text_add(page, "  %s)\n    words='", command->name);
  vec_each (option, &options)
    text_add(page, "--%s ", option->name);
  text_add(page, "'\n    case $previous in\n");
  vec_each (option, &options)
    if (value_kind(option) != VALUE_NONE)
      add_bash_value(page, option);
  text_add(page, "    esac\n    ;;\n");
  vec_free(&options);
}

/* bash splits --name=value into three words. With no reply, it falls back to file names. */
void completion_bash(Text *page) {
  text_add(page,
           "# shellcheck shell=bash\n"
           "_byway() {\n"
           "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
           "  local kind=option words=\n"
           "  COMPREPLY=()\n"
           "  [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" != *' -- '* ]] || return 0\n"
           "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "  [[ $current != = ]] || current=\n"
           "  case ${COMP_WORDS[1]} in\n");
  for (const CliCommand *const *command = cli_commands; *command; command++)
    add_bash_command(page, *command);
  text_add(page, "  esac\n  if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then\n"
                 "    kind=value words='");
  for (const CliCommand *const *command = cli_commands; *command; command++)
    text_add(page, "%s ", (*command)->name);
  text_add(page, "--help --version'\n  fi\n"
                 "  [[ $kind == value || ($kind == option && $current == -*) ]] || return 0\n"
                 "  compopt +o default 2>/dev/null\n"
                 "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                 "}\n"
                 "complete -o default -F _byway byway\n");
}

/* Adds text that zsh's _arguments must not take for syntax. */
static void add_zsh_text(Text *spec, const char *text) {
  for (; *text; text++)
    text_add(spec, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
}

static void add_zsh_option(Text *page, const Option *option, bool as_letter) {
  ValueKind kind = value_kind(option);
  Text spec = {0};
  text_add(&spec, "%s", option->kind == OPTION_LIST ? "*" : "");
  if (as_letter)
    text_add(&spec, "-%c%s[", option->letter, kind == VALUE_NONE ? "" : "+");
  else
    text_add(&spec, "--%s%s[", option->name, kind == VALUE_NONE ? "" : "=");
  add_zsh_text(&spec, option->help);
  text_add(&spec, "]");
  if (kind != VALUE_NONE) {
    text_add(&spec, ":");
    add_zsh_text(&spec, option->value);
    text_add(&spec, ":%s", kind == VALUE_PATH ? "_files" : kind == VALUE_CHOICE ? "(" : " ");
  }
  if (kind == VALUE_CHOICE) {
    add_choices(&spec, option);
    text_add(&spec, ")");
  }
  text_add(page, "    ");
  text_add_shell_word(page, spec.items);
  text_add(page, " \\\n");
  vec_free(&spec);
}

static void add_zsh_command(Text *page, const CliCommand *command) {
  Options options = options_documented(command);
  text_add(page, "%s)\n  _arguments -S \\\n", command->name);
  vec_each (option, &options) {
    add_zsh_option(page, option, false);
    if (option->letter)
      add_zsh_option(page, option, true);
  }
  text_add(page, "    '*:file:_files'\n  ;;\n");
  vec_free(&options);
}

void completion_zsh(Text *page) {
  text_add(page, "#compdef byway\nlocal -a subcommands=(\n");
  for (const CliCommand *const *command = cli_commands; *command; command++) {
    char *described = text_format("%s:%s", (*command)->name, (*command)->summary);
    text_add(page, "  ");
    text_add_shell_word(page, described);
    text_add(page, "\n");
    free(described);
  }
  text_add(page, ")\nif ((CURRENT == 2)); then\n  _describe command subcommands\n  return\nfi\n"
                 "shift words\n((CURRENT--))\ncase $words[1] in\n");
  for (const CliCommand *const *command = cli_commands; *command; command++)
    add_zsh_command(page, *command);
  text_add(page, "esac\n");
}
