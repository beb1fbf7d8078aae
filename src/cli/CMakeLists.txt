byway_module(cli EXCEPT main.c USES
  byway_base
  byway_model
  byway_program
  byway_rarity
  byway_report
  byway_run
  byway_search
  byway_campaign
  byway_labels
)
set_property(SOURCE doctor.c PROPERTY COMPILE_DEFINITIONS BYWAY_LLVM_MAJOR="${LLVM_MAJOR}")
add_executable(byway main.c)
target_link_libraries(byway PRIVATE byway_cli)
