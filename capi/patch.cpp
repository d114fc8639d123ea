#include <renderscale/c/patch.h>
#include <renderscale/patch.hpp>

#include "capi/report.hpp"

using namespace renderscale;
using namespace renderscale::capi;

struct renderscale_patcher {
  Patcher patcher;
  Options options;  ///< kept between calls, so that its vectors aren't allocated each time
};

template <>
const char* capi::flaw(const renderscale_patch_options& options) {
  if (options.table > RENDERSCALE_PLACE_IN_PUSH_CONSTANTS) return "has an unknown place for the table";
  if (!areAmong(kAllFeatures, options.disabled)) return "disables an unknown feature";
  if (!areAmong(Options().primitives, options.primitives)) return "has an unknown primitive";
  if (!isArray(options.slots, options.slotCount) || !isArray(options.exemptBindings, options.exemptBindingCount) ||
      !isArray(options.exemptInstructions, options.exemptInstructionCount) ||
      !isArray(options.unnormalizedBindings, options.unnormalizedBindingCount) ||
      !isArray(options.specialization, options.specializationCount)) {
    return kBadArray;
  }
  return nullptr;
}

namespace renderscale::capi {

TWIN_OF(renderscale_binding, Binding)
TWIN_OF(renderscale_slot, Slot)
TWIN_OF(renderscale_specialization, Specialization)

}  // namespace renderscale::capi

namespace {

TablePlacement placementOf(const renderscale_patch_options& options) {
  switch (options.table) {
    case RENDERSCALE_PLACE_AT_BINDING: return TableAtBinding{unwrap(options.tableBinding)};
    case RENDERSCALE_PLACE_IN_BUFFER: return TableInBuffer{unwrap(options.tableBinding), options.tableOffset};
    case RENDERSCALE_PLACE_IN_PUSH_CONSTANTS: return TableInPushConstants{options.tableOffset};
    default: return DefaultTable();
  }
}

void assign(Options& to, const renderscale_patch_options& from) {
  to.table = placementOf(from);
  assignArray(to.slots, unwrap(from.slots), from.slotCount);
  to.unsizedArrayEntries = orDefault(from.unsizedArrayEntries, Options().unsizedArrayEntries);
  to.disabled = Flags<Feature>::fromBits(from.disabled);
  assignArray(to.exemptBindings, unwrap(from.exemptBindings), from.exemptBindingCount);
  assignArray(to.exemptInstructions, from.exemptInstructions, from.exemptInstructionCount);
  assignArray(to.unnormalizedBindings, unwrap(from.unnormalizedBindings), from.unnormalizedBindingCount);
  to.levelQueries = !from.noLevelQueries;
  to.explain = from.explain;
  to.primitives = orDefault(Flags<Primitive>::fromBits(from.primitives), Options().primitives);
  assignArray(to.specialization, unwrap(from.specialization), from.specializationCount);
}

renderscale_result resultOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::Malformed: break;
    case ErrorCode::TooLarge: return RENDERSCALE_ERROR_TOO_LARGE;
    case ErrorCode::AlreadyPatched: return RENDERSCALE_ERROR_ALREADY_PATCHED;
    case ErrorCode::BadOptions: return RENDERSCALE_ERROR_BAD_OPTIONS;
  }
  return RENDERSCALE_ERROR_MALFORMED;
}

}  // namespace

const char* renderscale_version() { return version().data(); }

const char* renderscale_reason_name(renderscale_reason reason) {
  return hasName<Reason>(reason - 1) ? name(*unwrapFromOne<Reason>(reason)).data() : nullptr;
}

const char* renderscale_reason_describe(renderscale_reason reason) {
  return hasName<Reason>(reason - 1) ? describe(*unwrapFromOne<Reason>(reason)).data() : nullptr;
}

renderscale_result renderscale_patcher_create(renderscale_patcher** patcher) try {
  REQUIRE_VALID(patcher);
  *patcher = new renderscale_patcher;
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

void renderscale_patcher_destroy(renderscale_patcher* patcher) { delete patcher; }

renderscale_result renderscale_patch(renderscale_patcher* patcher, const uint32_t* words, size_t wordCount,
                                     const renderscale_patch_options* options, renderscale_patched* patched) try {
  options = orDefaults(options);
  REQUIRE_VALID(patcher, options, patched);
  REQUIRE_ARRAY(words, wordCount);
  assign(patcher->options, *options);
  const Result result = patcher->patcher.patch({words, wordCount}, patcher->options);
  if (!result) {
    setLastError(__func__, result.error().message);
    return resultOf(result.error().code);
  }
  fill(patched, {.words = result->words.data(), .wordCount = result->words.size(), .report = wrap(&result->report)});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

uint64_t renderscale_cache_key(const renderscale_patch_options* options) try {
  options = orDefaults(options);
  REQUIRE_VALID(options);
  Options unwrapped;
  assign(unwrapped, *options);
  return cacheKey(unwrapped);
}
CATCH_EXHAUSTION
