renderscale_add_test(effect_tests LIBRARIES renderscale_scaling_host SOURCES
  cases.cpp data_test.cpp detail_test.cpp filters_test.cpp offsets_test.cpp patterns_test.cpp picture.cpp player.cpp
  random_test.cpp)
set_tests_properties(effect_tests PROPERTIES LABELS runtime)
