// The pipeline: index, analyse, lay out the table, rewrite.
#include <llvm/ADT/STLExtras.h>

#include <renderscale/patch.hpp>

#include "passes/emit/marker.hpp"
#include "passes/reporter.hpp"
#include "passes/rewrite/rewriter.hpp"

namespace renderscale {

using namespace passes;

struct Patcher::State {
  Result patch(std::span<const uint32_t> words, const Options& chosen);
  Result fail(Error problem);
  Result fail(ErrorCode code, Offset offset, const std::string& cause);
  Result fail(const Fault& fault);

  Options options;
  Pool pool;
  Vector<Word> output{pool};
  Reporter reporter;
  Error error;
};

Result Patcher::State::patch(std::span<const uint32_t> words, const Options& chosen) {
  if (words.size_bytes() > kMaxModuleBytes) return fail({ErrorCode::TooLarge, "the module is larger than 64 MiB"});
  // The last output goes back to the pool, unless it is what the caller passes.
  if (words.data() != output.begin()) output = Vector<Word>(pool);

  const Module module(words, pool);
  if (const auto& fault = module.fault()) return fail(*fault);
  const Shader shader(module, chosen);
  Plan plan(shader);

  // A patched module still has what it was patched for, so only such modules need the search.
  const auto stores = [](const ImageUse& use) { return use.is(ImageAction::Write); };
  if (!plan.features.empty() || llvm::any_of(plan.textures.uses, stores)) {
    if (const Offset marker = findMarker(module)) {
      return fail(ErrorCode::AlreadyPatched, marker, "the module is already patched; start from the original");
    }
  }
  if (const auto& fault = module.fault()) return fail(*fault);

  std::optional<Table> table;
  if (!plan.features.empty()) {
    auto layout = layOutTable(shader, plan.textures.descriptors);
    if (Error* problem = std::get_if<Error>(&layout)) return fail(std::move(*problem));
    table = std::get<TableLayout>(layout).table;
    output = rewrite(shader, plan, std::get<TableLayout>(layout));
    words = {output.begin(), output.size()};
  }
  const Report& report = reporter.report(shader, plan, table);
  if (const auto& fault = module.fault()) return fail(*fault);
  return Result(Patched{words, report});
}

Result Patcher::State::fail(Error problem) {
  error = std::move(problem);
  return Result(error);
}

Result Patcher::State::fail(ErrorCode code, Offset offset, const std::string& cause) {
  return fail({code, "word " + std::to_string(offset) + ": " + cause, offset});
}

Result Patcher::State::fail(const Fault& fault) {
  return fail(fault.kind == Fault::Kind::TooLarge ? ErrorCode::TooLarge : ErrorCode::Malformed, fault.offset,
              fault.cause);
}

Patcher::Patcher(Options options) : state_(std::make_unique<State>()) { state_->options = std::move(options); }
Patcher::Patcher(Patcher&&) noexcept = default;
Patcher& Patcher::operator=(Patcher&&) noexcept = default;
Patcher::~Patcher() = default;

Result Patcher::patch(std::span<const uint32_t> words) & { return state_->patch(words, state_->options); }

Result Patcher::patch(std::span<const uint32_t> words, const Options& options) & {
  return state_->patch(words, options);
}

}  // namespace renderscale
