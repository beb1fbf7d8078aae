byway_module(cli EXCEPT main.c USES
  byway_base
  byway_program
  byway_run
  byway_labels
)
add_executable(byway main.c)
target_link_libraries(byway PRIVATE byway_cli)
