// renderscale-flow MODULE.spv: prints the graph behind a module's coordinates, with the facts of each node, and what
// the module assumes about the pixel grid. docs/architecture.md says how to read it.
#include <filesystem>
#include <fstream>
#include <iostream>

#include <llvm/ADT/Sequence.h>

#include "passes/findings/findings.hpp"

namespace renderscale::passes {
namespace {

#define RENDERSCALE_NAME(name, ...) #name,
constexpr std::array kFormNames{RENDERSCALE_FORMS(RENDERSCALE_NAME)};
constexpr std::array kStepNames{RENDERSCALE_STEPS(RENDERSCALE_NAME)};
constexpr std::array kFactNames{RENDERSCALE_FACTS(RENDERSCALE_NAME)};
constexpr std::array kAssumptionNames{RENDERSCALE_ASSUMPTIONS(RENDERSCALE_NAME)};
constexpr std::array kFateNames{RENDERSCALE_FATES(RENDERSCALE_NAME)};
#undef RENDERSCALE_NAME

void printNodes(const Coordinates& coordinates) {
  const Flow& flow = coordinates.flow;
  for (const NodeId node : llvm::seq(0U, flow.size())) {
    const Form form = flow[node].form;
    std::cout << 'n' << node << " = "
              << (form == Form::Operation ? kStepNames[word(stepOf(flow, node))] : kFormNames[word(form)]);
    for (const Edge& edge : flow.inputs(node)) std::cout << " n" << edge.from;
    if (const Lane lane = flow[node].value; lane.id != 0) std::cout << " (%" << lane.id << '[' << lane.index << "])";
    std::cout << ':';
    for (const Fact fact : coordinates.facts[node]) std::cout << ' ' << kFactNames[word(fact)];
    std::cout << '\n';
  }
}

void printUses(const Findings& findings) {
  for (const uint32_t index : llvm::seq(0U, findings.images.uses.size())) {
    const ImageUse& use = findings.images.uses[index];
    const auto [x, y] = findings.coordinates.position[index];
    std::cout << "word " << use.instruction.offset() << ':';
    for (const Usage usage : use.usage) std::cout << ' ' << name(usage);
    if (x != Flow::kConstant || y != Flow::kConstant) std::cout << " at n" << x << " n" << y;
    for (const Fate fate : findings.grid.fates[index]) std::cout << ' ' << kFateNames[word(fate)];
    std::cout << '\n';
  }
}

void printSpots(const Findings& findings) {
  for (const Spot& spot : findings.grid.spots) {
    std::cout << "word " << spot.instruction.offset() << ": " << kAssumptionNames[word(spot.assumption)] << " of %"
              << spot.instruction[spot.word] << '\n';
  }
}

int printFlow(const std::filesystem::path& path) {
  std::vector<Word> words(std::filesystem::file_size(path) / sizeof(Word));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * sizeof(Word)));
  Pool pool;
  const Module module(words, pool);
  if (!module.fault()) {
    const Options options;
    const Shader shader(module, options);
    const Findings findings(shader);
    printNodes(findings.coordinates);
    printUses(findings);
    printSpots(findings);
  }
  if (const auto& fault = module.fault()) std::cerr << "error: word " << fault->offset << ": " << fault->cause << '\n';
  return module.fault() ? 1 : 0;
}

}  // namespace
}  // namespace renderscale::passes

int main(int argc, char** argv) try {
  if (argc == 2) return renderscale::passes::printFlow(argv[1]);
  std::cerr << "usage: renderscale-flow MODULE.spv\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
