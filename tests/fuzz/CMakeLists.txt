# Each target gets a short seeded run. To fuzz for longer, run it with a folder for its corpus and
# then the same seeds.
set(log_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds ${PROJECT_SOURCE_DIR}/tests/fixtures/tweets)
set(tables_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
set(scenario_seeds ${PROJECT_SOURCE_DIR}/scenarios)
foreach(name log tables scenario)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE linkloop_sim)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_test(NAME Fuzz.${name} COMMAND sh -c
    "rm -rf $0.corpus && mkdir $0.corpus && $0 -seed=1 -runs=5000 -timeout=20 $0.corpus \"$@\""
    $<TARGET_FILE:fuzz_${name}> ${${name}_seeds})
endforeach()
