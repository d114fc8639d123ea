# renderscale::rules. It takes only the headers of toml++, so it links nothing but the policy.
renderscale_add_library(rules format_names.cpp game_rules.cpp rule_file.cpp)
target_link_libraries(renderscale_rules PUBLIC renderscale::policy)
renderscale_require_headers(renderscale_rules RENDERSCALE_TOML_INCLUDE_DIR toml++/toml.h libtomlplusplus-dev)
