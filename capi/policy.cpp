#include "capi/policy.hpp"

using namespace renderscale;
using namespace renderscale::capi;

static_assert(RENDERSCALE_SHAPE_OTHER == static_cast<int>(Shape::Other));
static_assert(RENDERSCALE_TEXELS_COMPRESSED == wrapFromOne(Texels::Compressed));

namespace {

constexpr const char* kNoSuchTexture = "an id names no texture";

const char* kindFlaw(renderscale_shape shape, renderscale_texels texels) {
  if (shape > RENDERSCALE_SHAPE_OTHER) return "has an unknown shape";
  return texels > RENDERSCALE_TEXELS_COMPRESSED ? "has an unknown kind of texels" : nullptr;
}

TextureInfo unwrapInfo(const renderscale_texture_info& info) {
  constexpr TextureInfo kDefaults;
  return {.size = unwrap(info.size),
          .levels = orDefault(info.levels, kDefaults.levels),
          .layers = orDefault(info.layers, kDefaults.layers),
          .samples = orDefault(info.samples, kDefaults.samples),
          .bytesPerTexel = orDefault(info.bytesPerTexel, kDefaults.bytesPerTexel),
          .shape = static_cast<Shape>(info.shape),
          .texels = unwrapFromOne<Texels>(info.texels).value_or(kDefaults.texels),
          .tag = info.tag,
          .format = info.format};
}

// C numbers the eligibilities in reverse, so that the 0 which a refused call returns means "never".
static_assert(RENDERSCALE_ELIGIBILITY_PICTURE == static_cast<int>(Eligibility::Never));

renderscale_eligibility wrapEligibility(Eligibility eligibility) {
  return RENDERSCALE_ELIGIBILITY_PICTURE - static_cast<uint32_t>(eligibility);
}

Eligibility unwrapEligibility(renderscale_eligibility eligibility) {
  if (eligibility > RENDERSCALE_ELIGIBILITY_PICTURE) return Eligibility::Never;
  return static_cast<Eligibility>(RENDERSCALE_ELIGIBILITY_PICTURE - eligibility);
}

}  // namespace

template <>
const char* capi::flaw(const renderscale_texture_info& info) {
  return kindFlaw(info.shape, info.texels);
}

template <>
const char* capi::flaw(const renderscale_view_info& info) {
  return kindFlaw(info.shape, info.texels);
}

renderscale_texture_info capi::wrap(const TextureInfo& info) {
  return {.structSize = sizeof(renderscale_texture_info),
          .size = wrap(info.size),
          .levels = info.levels,
          .layers = info.layers,
          .samples = info.samples,
          .bytesPerTexel = info.bytesPerTexel,
          .shape = static_cast<renderscale_shape>(info.shape),
          .texels = wrapFromOne(info.texels),
          .tag = info.tag,
          .format = info.format};
}

PolicyOptions capi::unwrap(const renderscale_policy_options& options, PolicyOptions defaults) {
  if (options.eligibility != nullptr) {
    defaults.eligibility = [options](const TextureInfo& info) {
      const renderscale_texture_info wrapped = wrap(info);
      return unwrapEligibility(options.eligibility(options.user, &wrapped));
    };
  }
  if (options.log != nullptr)
    defaults.log = [options](std::string_view line) { options.log(options.user, std::string(line).c_str()); };
  return {.eligibility = std::move(defaults.eligibility),
          .maxSide = orDefault(options.maxSide, defaults.maxSide),
          .memoryBudget = orDefault(options.memoryBudget, defaults.memoryBudget),
          .recoveryFrames = orDefault(options.recoveryFrames, defaults.recoveryFrames),
          .maxGroups = unwrapOr(options.maxGroups, defaults.maxGroups),
          .mendsEffects = !options.leavesEffects,
          .strict = options.strict,
          .log = std::move(defaults.log)};
}

renderscale_eligibility renderscale_default_eligibility(const renderscale_texture_info* info) try {
  REQUIRE_VALID(info);
  return wrapEligibility(defaultEligibility(unwrapInfo(*info)));
}
CATCH_EXHAUSTION

const char* renderscale_cause_name(renderscale_cause cause) {
  return hasName<Cause>(cause) ? name(static_cast<Cause>(cause)).data() : nullptr;
}

const char* renderscale_cause_describe(renderscale_cause cause) {
  return hasName<Cause>(cause) ? describe(static_cast<Cause>(cause)).data() : nullptr;
}

renderscale_result renderscale_policy_create(const renderscale_policy_options* options,
                                             renderscale_policy** policy) try {
  options = orDefaults(options);
  REQUIRE_VALID(options, policy);
  *policy = wrap(new Policy(unwrap(*options, PolicyOptions())));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

void renderscale_policy_destroy(renderscale_policy* policy) { delete unwrap(policy); }

renderscale_result renderscale_policy_set_scale(renderscale_policy* policy, renderscale_scale scale) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->setScale(unwrap(scale)), "scale is out of range");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_override_scale(renderscale_policy* policy, renderscale_texture_id texture,
                                                     const renderscale_scale* scale) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->overrideScale(unwrap(texture), unwrapOverride(scale)),
          "the id names no texture, or scale is out of range");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_override_size(renderscale_policy* policy, renderscale_texture_id texture,
                                                    renderscale_extent host) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->overrideSize(unwrap(texture), unwrap(host)),
          "the id names no texture, or the scale would be out of range");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_set_memory_budget(renderscale_policy* policy, uint64_t bytes) try {
  REQUIRE_VALID(policy);
  unwrap(policy)->setMemoryBudget(bytes);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_create_texture(renderscale_policy* policy, const renderscale_texture_info* info,
                                                     renderscale_texture_id* texture) try {
  REQUIRE_VALID(policy, info, texture);
  const TextureId id = unwrap(policy)->create(unwrapInfo(*info));
  REQUIRE(id, "info has a side of 0, or too many levels");
  *texture = wrap(id);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_create_view(renderscale_policy* policy, renderscale_texture_id parent,
                                                  const renderscale_view_info* info, renderscale_texture_id* view) try {
  REQUIRE_VALID(policy, info, view);
  const TextureId id = unwrap(policy)->createView(
      unwrap(parent), {info->level, static_cast<Shape>(info->shape), unwrapFromOne<Texels>(info->texels)});
  REQUIRE(id, "parent names no texture, or lacks that level");
  *view = wrap(id);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_alias(renderscale_policy* policy, renderscale_texture_id a,
                                            renderscale_texture_id b) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->alias(unwrap(a), unwrap(b)), kNoSuchTexture);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_unalias(renderscale_policy* policy, renderscale_texture_id a,
                                              renderscale_texture_id b) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->unalias(unwrap(a), unwrap(b)), "these ids name no two aliases");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_make_view(renderscale_policy* policy, renderscale_texture_id texture,
                                                renderscale_texture_id parent, uint32_t level) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->makeView(unwrap(texture), unwrap(parent), level),
          "an id names no texture, or the texture doesn't fit that level of the parent");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_destroy_texture(renderscale_policy* policy, renderscale_texture_id texture) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->destroy(unwrap(texture)), kNoSuchTexture);
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_end_frame(renderscale_policy* policy) try {
  REQUIRE_VALID(policy);
  unwrap(policy)->endFrame();
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_create_array(renderscale_policy* policy, renderscale_array_id* array) try {
  REQUIRE_VALID(policy, array);
  *array = static_cast<renderscale_array_id>(unwrap(policy)->createArray());
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_set_element(renderscale_policy* policy, renderscale_array_id array,
                                                  uint32_t index, renderscale_texture_id texture) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->setElement(ArrayId{array}, index, unwrap(texture)), "an id names no array or no texture");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_destroy_array(renderscale_policy* policy, renderscale_array_id array) try {
  REQUIRE_VALID(policy);
  REQUIRE(unwrap(policy)->destroyArray(ArrayId{array}), "the id names no array");
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_prepare_all(renderscale_policy* policy, const renderscale_pass* const* draws,
                                                  size_t drawCount, renderscale_decision* const* decisions) try {
  REQUIRE_VALID(policy);
  const auto passes = unwrapAll(__func__, draws, drawCount, decisions);
  if (!passes) return Refusal();
  fillAll({decisions, drawCount}, unwrap(policy)->prepareAll(*passes));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_prepare(renderscale_policy* policy, const renderscale_pass* pass,
                                              renderscale_decision* decision) try {
  REQUIRE_VALID(policy, pass, decision);
  fill(decision, wrap(unwrap(policy)->prepare(unwrap(*pass))));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_copy(renderscale_policy* policy, renderscale_texture_id source,
                                           renderscale_texture_id destination, renderscale_decision* decision) try {
  REQUIRE_VALID(policy, decision);
  fill(decision, wrap(unwrap(policy)->copy(unwrap(source), unwrap(destination))));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_touch(renderscale_policy* policy, renderscale_texture_id texture,
                                            renderscale_touch how, renderscale_decision* decision) try {
  REQUIRE_VALID(policy, decision);
  REQUIRE(isTouch(how), "how is no kind of touch");
  fill(decision, wrap(unwrap(policy)->touch(unwrap(texture), static_cast<Touch>(how))));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_touch_regions(renderscale_policy* policy, renderscale_texture_id texture,
                                                    renderscale_touch how, const renderscale_rect* regions,
                                                    size_t regionCount, renderscale_decision* decision) try {
  REQUIRE_VALID(policy, decision);
  REQUIRE(isTouch(how), "how is no kind of touch");
  REQUIRE_ARRAY(regions, regionCount);
  fill(decision, wrap(unwrap(policy)->touch(unwrap(texture), static_cast<Touch>(how), {unwrap(regions), regionCount})));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

bool renderscale_policy_refuse(renderscale_policy* policy) try {
  REQUIRE_VALID(policy);
  return unwrap(policy)->refuse();
}
CATCH_EXHAUSTION

bool renderscale_policy_holds(const renderscale_policy* policy, uint64_t revision) {
  REQUIRE_VALID(policy);
  return unwrap(policy)->holds({.revision = revision});
}

renderscale_scale renderscale_policy_scale(const renderscale_policy* policy) {
  REQUIRE_VALID(policy);
  return wrap(unwrap(policy)->scale());
}

renderscale_result renderscale_policy_state(const renderscale_policy* policy, renderscale_texture_id texture,
                                            renderscale_texture_state* state) try {
  REQUIRE_VALID(policy, state);
  const std::optional<TextureState> found = unwrap(policy)->state(unwrap(texture));
  REQUIRE(found, kNoSuchTexture);
  fill(state, {.resolution = wrap(found->resolution),
               .scale = wrap(found->scale),
               .cause = static_cast<renderscale_cause>(found->cause),
               .shaderReason = wrapFromOne(found->shaderReason),
               .bytes = found->bytes,
               .conversions = found->conversions,
               .blamedPass = found->blame.pass,
               .blamedTexture = wrap(found->blame.texture),
               .blamedShader = wrapFromOne(found->blame.shader),
               .lent = found->lent});
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_info(const renderscale_policy* policy, renderscale_texture_id texture,
                                           renderscale_texture_info* info) {
  REQUIRE_VALID(policy, info);
  const std::optional<TextureInfo> found = unwrap(policy)->info(unwrap(texture));
  REQUIRE(found, kNoSuchTexture);
  fill(info, wrap(*found));
  return RENDERSCALE_OK;
}

renderscale_result renderscale_policy_textures(const renderscale_policy* policy, renderscale_texture_id* textures,
                                               size_t room, size_t* count) try {
  REQUIRE_VALID(policy, count);
  REQUIRE_ARRAY(textures, room);
  const std::vector<TextureId> ids = unwrap(policy)->textures();
  std::copy_n(ids.begin(), std::min(room, ids.size()), unwrap(textures));
  *count = ids.size();
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION

renderscale_result renderscale_policy_statistics(const renderscale_policy* policy, renderscale_statistics* statistics) {
  REQUIRE_VALID(policy, statistics);
  const auto [conversions, loans] = unwrap(policy)->statistics();
  fill(statistics, {.conversions = conversions, .loans = loans});
  return RENDERSCALE_OK;
}

uint64_t renderscale_policy_added_bytes(const renderscale_policy* policy) {
  REQUIRE_VALID(policy);
  return unwrap(policy)->addedBytes();
}

renderscale_table_entry renderscale_draw_entry(renderscale_resolution target, const renderscale_pass* pass) try {
  REQUIRE_VALID(target, pass);
  return wrap(drawEntry(unwrap(target), unwrap(*pass)));
}
CATCH_EXHAUSTION

renderscale_result renderscale_fill_table(renderscale_table_entry* table, size_t entryCount,
                                          renderscale_table_entry target, const renderscale_pass* pass,
                                          const renderscale_decision* decision) try {
  REQUIRE_ARRAY(table, entryCount);
  REQUIRE_VALID(pass, decision);
  const Pass used = unwrap(*pass);
  thread_local Decision decided;  // kept between calls, so that its vectors aren't allocated each time
  fillTable({unwrap(table), entryCount}, used, assign(decided, *decision), used.shaders, unwrap(target));
  return RENDERSCALE_OK;
}
CATCH_EXHAUSTION
