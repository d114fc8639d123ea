// The pipeline: index, analyse, plan, lay out the table, rewrite.
#include <algorithm>

#include <llvm/ADT/ScopeExit.h>

#include <renderscale/patch.hpp>

#include "ir/specialize.hpp"
#include "passes/reporter.hpp"
#include "passes/rewrite/rewrites.hpp"
#include "passes/table/marker.hpp"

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

/// Fills the report and, if the module changes, a builder. The analyses' tables are freed on return, before the output
/// needs its memory.
std::optional<Error> planAndRewrite(const Module& module, const Options& options, Reporter& reporter,
                                    std::optional<Builder>& builder) {
  const Shader shader(module, options);
  const Findings findings(shader);
  Plan plan = planRewrites(findings);

  // A patched module still has the instructions that it was patched for, so only a module with some needs this search.
  const auto stores = [](const ImageUse& use) { return use.is(ImageAction::Write); };
  if (!plan.features().empty() || std::ranges::any_of(findings.images.uses, stores)) {
    if (const Offset marker = findMarker(module)) {
      return errorAt(ErrorCode::AlreadyPatched, marker, "the module is already patched; start from the original");
    }
  }

  while (!plan.features().empty() && !module.fault()) {
    auto layout = layOutTable(shader, findings.images.descriptors, plan.needsEntry());
    if (const TableLayout* found = std::get_if<TableLayout>(&layout)) {
      Rewriter(findings, plan, *found, builder.emplace(module)).run();
      reporter.describe(findings, plan, found);
      return faultOf(module);
    }
    if (!plan.features().hasAny(kDispensable)) return std::move(std::get<Error>(layout));
    plan.remove(kDispensable);
  }
  reporter.describe(findings, plan, nullptr);
  return faultOf(module);
}

Vector<Word> specialized(const Module& module, const Options& options) {
  Map<Word, Word> values(module.pool());
  for (const Specialization constant : options.specialization) values[constant.id] = constant.value;
  return specialize(module, [&](Word id) { return values.find(id); });
}

}  // namespace

struct Patcher::State {
  /// On success, `words` is changed to point to the result.
  std::optional<Error> patch(std::span<const uint32_t>& words, const Options& chosen) {
    if (words.size_bytes() > kMaxModuleBytes) return Error{ErrorCode::TooLarge, "the module is larger than 64 MiB"};
    // The last output goes back to the pool, unless the caller has passed it in as the input.
    if (words.data() != output.begin()) output = Vector<Word>(pool);

    const Module module(words, pool);
    if (module.fault()) return faultOf(module);
    if (chosen.specialization.empty()) return patch(module, module.words(), words, chosen);
    const Vector<Word> view = specialized(module, chosen);
    if (module.fault()) return faultOf(module);
    return patch(Module({view.begin(), view.size()}, pool), module.words(), words, chosen);
  }

  /// Works out the changes on `module`, which may be a specialized copy, and makes them to `input`.
  std::optional<Error> patch(const Module& module, Words input, std::span<const uint32_t>& words,
                             const Options& chosen) {
    if (module.fault()) return faultOf(module);
    const auto endBuilder = llvm::make_scope_exit([&] { builder.reset(); });
    if (auto problem = planAndRewrite(module, chosen, reporter, builder); problem || !builder) return problem;
    output = builder->write(input);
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
