#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "arguments.hpp"
#include "batch.hpp"
#include "plan.hpp"
#include "play/verbs.hpp"
#include "verify/verb.hpp"

int main(int argc, char** argv) {
  using namespace renderscale::cli;
  try {
    if (const PlayVerb* verb = argc > 1 ? playVerbNamed(argv[1]) : nullptr) {
#ifdef RENDERSCALE_HAS_LAYER
      return play(*verb, {argv + 2, argv + argc});
#else
      throw std::runtime_error(std::string(verb->word) + " needs the Vulkan layer, which this build left out");
#endif
    }
    const auto command = parseArguments({argv + 1, argv + argc});
    if (command && command->verb == Verb::Verify) {
#ifdef RENDERSCALE_HAS_VERIFY
      return verifyShaders(*command) ? EXIT_SUCCESS : EXIT_FAILURE;
#else
      throw std::runtime_error("verify needs the headers of Vulkan and stb, which this build did not have");
#endif
    }
    return !command || runJobs(*command, makePlan(*command)) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "renderscale: error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
