byway_module(report USES byway_blockers byway_coverage byway_crashes)

# byway_embed(NAME FILE...): the files of page/, joined, become the string NAME.
function(byway_embed name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${output} "-DSOURCES=${ARGN}" -P ${script})
  target_sources(byway_report PRIVATE ${output})
endfunction()

byway_embed(page_style style.css)
byway_embed(page_script elements.js address.js table.js filter.js chart.js source.js pane.js
            overview.js blockers.js functions.js inputs.js paths.js labels.js options.js main.js)
