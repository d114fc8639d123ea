# renderscale::policy. It knows no graphics API, and of the patcher only the report's header.
renderscale_add_library(policy
  bounds.cpp causes.cpp eligibility.cpp limits.cpp passes.cpp policy.cpp registry.cpp rules.cpp scale_table.cpp)
