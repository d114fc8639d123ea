# renderscale::policy. It knows no graphics API, and of the patcher only the report's header.
renderscale_add_library(policy
  aliases.cpp arrays.cpp bounds.cpp causes.cpp eligibility.cpp inputs.cpp limits.cpp log.cpp needs.cpp passes.cpp
  policy.cpp registry.cpp rules.cpp scale_table.cpp sharing.cpp transfers.cpp)
