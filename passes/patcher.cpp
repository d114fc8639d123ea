// The pipeline: index, analyse, lay out the table, rewrite.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <renderscale/patch.hpp>

#include "passes/emit/marker.hpp"
#include "passes/reporter.hpp"
#include "passes/rewrite/rewriter.hpp"

namespace renderscale {

using namespace passes;

namespace {

Error errorAt(ErrorCode code, Offset offset, const std::string& cause) {
  return {code, "word " + std::to_string(offset) + ": " + cause, offset};
}

std::optional<Error> faultOf(const Module& module) {
  const std::optional<Fault>& fault = module.fault();
  if (!fault) return std::nullopt;
  const bool isTooLarge = fault->kind == Fault::Kind::TooLarge;
  return errorAt(isTooLarge ? ErrorCode::TooLarge : ErrorCode::Malformed, fault->offset, fault->cause);
}

/// Fills the report and, if the module changes, a builder. The analyses' tables end here, before the output needs
/// its memory.
std::optional<Error> planAndRewrite(const Module& module, const Options& options, Reporter& reporter,
                                    std::optional<Builder>& builder) {
  const Shader shader(module, options);
  Plan plan(shader);

  // A patched module still has what it was patched for, so only such modules need the search.
  const auto stores = [](const ImageUse& use) { return use.is(ImageAction::Write); };
  if (!plan.features.empty() || llvm::any_of(plan.textures.uses, stores)) {
    if (const Offset marker = findMarker(module)) {
      return errorAt(ErrorCode::AlreadyPatched, marker, "the module is already patched; start from the original");
    }
  }

  std::optional<Table> table;
  if (!plan.features.empty() && !module.fault()) {
    auto layout = layOutTable(shader, plan.textures.descriptors);
    if (Error* problem = std::get_if<Error>(&layout)) return std::move(*problem);
    table = std::get<TableLayout>(layout).table;
    rewrite(shader, plan, std::get<TableLayout>(layout), builder.emplace(module));
  }
  reporter.describe(shader, plan, table);
  return faultOf(module);
}

}  // namespace

struct Patcher::State {
  /// Leaves `words` as the result's.
  std::optional<Error> patch(std::span<const uint32_t>& words, const Options& chosen) {
    if (words.size_bytes() > kMaxModuleBytes) return Error{ErrorCode::TooLarge, "the module is larger than 64 MiB"};
    // The last output goes back to the pool, unless it is what the caller passes.
    if (words.data() != output.begin()) output = Vector<Word>(pool);

    const Module module(words, pool);
    if (module.fault()) return faultOf(module);
    const auto endBuilder = llvm::make_scope_exit([&] { builder.reset(); });
    if (auto problem = planAndRewrite(module, chosen, reporter, builder); problem || !builder) return problem;
    output = builder->write();
    words = {output.begin(), output.size()};
    return faultOf(module);
  }

  Options options;
  Pool pool;
  Vector<Word> output{pool};
  std::optional<Builder> builder;  // only during a call
  Reporter reporter;
  std::optional<Error> error;
};

Patcher::Patcher(Options options) : state_(std::make_unique<State>()) { state_->options = std::move(options); }
Patcher::Patcher(Patcher&&) noexcept = default;
Patcher& Patcher::operator=(Patcher&&) noexcept = default;
Patcher::~Patcher() = default;

Result Patcher::patch(std::span<const uint32_t> words) & { return patch(words, state_->options); }

Result Patcher::patch(std::span<const uint32_t> words, const Options& options) & {
  state_->error = state_->patch(words, options);
  return state_->error ? Result(*state_->error) : Result(Patched{words, state_->reporter.report()});
}

}  // namespace renderscale
