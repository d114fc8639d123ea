#include <cstdio>
#include <cstdlib>
#include <exception>

#include "arguments.hpp"
#include "batch.hpp"
#include "plan.hpp"

int main(int argc, char** argv) {
  using namespace renderscale::cli;
  try {
    const auto command = parseArguments({argv + 1, argv + argc});
    return !command || runJobs(*command, makePlan(*command)) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "renderscale: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
