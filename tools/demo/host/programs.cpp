#include "host/programs.hpp"

#include <stdexcept>

#include "host/pipelines.hpp"

namespace renderscale::demo {
namespace {

constexpr uint32_t kTableSet = 1;  // the one after the guest's

}  // namespace

std::vector<uint32_t> Programs::patch(console::Spirv code, Program& program) {
  if (code.empty()) return {};
  const auto binding = static_cast<uint32_t>(program.reports.size());  // each stage has a table of its own
  const uint64_t hash = program.hashes.emplace_back(shaderHash(std::as_bytes(code)));
  const Result result =
      patcher_.patch(code, {.table = TableAtBinding{{kTableSet, binding}}, .disabled = rules_.disabled(hash)});
  if (!result) throw std::runtime_error(result.error().message);
  // The result lasts only until the patcher's next call, so both parts are copied.
  const bool isPatched = shaders_ == Shaders::Patched;
  reports_.push_back(isPatched ? result->report : Report{.textures = result->report.textures});
  program.reports.push_back(&reports_.back());
  if (isPatched) code = result->words;
  return {code.begin(), code.end()};
}

uint64_t Programs::hashOf(const Blame& blame) const {
  const auto program = std::ranges::find(programs_, blame.pass, [](const Program& each) { return each.hashes.back(); });
  return blame.shader ? program->hashes.at(*blame.shader) : blame.pass;
}

void Programs::createLayouts(Program& program) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const VkDescriptorSetLayoutBinding& binding : kGuestBindings) {
    const auto declares = [&](const Report* report) {
      return std::ranges::count(report->textures, binding.binding, &Texture::binding) > 0;
    };
    if (std::ranges::any_of(program.reports, declares)) bindings.push_back(binding);
  }
  program.guestSet = createSetLayout(gpu_, bindings);
  std::vector sets{program.guestSet.get()};
  const vulkan::TableSet tables = must(gpu_.context().tableSet(program.reports));
  if (tables.layout != VK_NULL_HANDLE) sets.push_back(tables.layout);
  program.layout = createLayout(gpu_, sets);
}

console::Program Programs::add(Program program) {
  programs_.push_back(std::move(program));
  return static_cast<console::Program>(programs_.size() - 1);
}

console::Program Programs::load(console::DrawProgram guest) {
  Program program{.writesDepth = !guest.adds, .drawsPoints = guest.points};
  const std::vector<uint32_t> vertex = patch(guest.vertex, program);
  const std::vector<uint32_t> fragment = patch(guest.fragment, program);
  guest.vertex = vertex;
  guest.fragment = fragment;
  createLayouts(program);
  program.pipeline = createPipeline(gpu_, program.layout.get(), guest);
  return add(std::move(program));
}

console::Program Programs::loadKernel(console::Spirv guest) {
  Program program{.point = VK_PIPELINE_BIND_POINT_COMPUTE};
  const std::vector<uint32_t> code = patch(guest, program);
  createLayouts(program);
  program.pipeline = createKernel(gpu_, program.layout.get(), code);
  return add(std::move(program));
}

}  // namespace renderscale::demo
