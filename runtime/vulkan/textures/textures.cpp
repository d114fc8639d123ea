#include "runtime/vulkan/core/formats.hpp"
#include "runtime/vulkan/textures/image_rules.hpp"
#include "runtime/vulkan/textures/textures_state.hpp"

namespace renderscale::vulkan {
namespace {

constexpr const char* kBadScale = "a scale is outside 0.25 to 16, or an id names no texture";
constexpr const char* kBadArray = "an id names no array";

/// Restricts the caller's options to the images that we can convert, and to the device's limits.
PolicyOptions withinReach(const Context& context, const std::optional<PolicyOptions>& given) {
  const PolicyOptions device = context.policyOptions();
  PolicyOptions options = given.value_or(device);
  options.maxSide = std::min(options.maxSide, device.maxSide);
  options.maxGroups = {std::min(options.maxGroups.width, device.maxGroups.width),
                       std::min(options.maxGroups.height, device.maxGroups.height)};
  if (!options.eligibility) return options;
  options.eligibility = [rule = std::move(options.eligibility)](const TextureInfo& info) {
    return defaultEligibility(info) == Eligibility::Never ? Eligibility::Never : rule(info);
  };
  return options;
}

/// Converts a range that counts from the parent's start into one that counts from the image's. Returns false if it
/// reaches outside the parent.
bool nest(uint32_t& first, uint32_t& count, uint32_t parentFirst, uint32_t parentCount) {
  if (first >= parentCount) return false;
  const uint32_t remaining = parentCount - first;
  if (count == VK_REMAINING_MIP_LEVELS) count = remaining;  // VK_REMAINING_ARRAY_LAYERS is the same
  first += parentFirst;
  return count > 0 && count <= remaining;
}

Status checkListed(const Decision& decision) {
  return require(decision.unlisted == 0, "a shader uses a texture that its pass doesn't list");
}

bool isRestingLayout(VkImageLayout layout) {
  return layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_PREINITIALIZED;
}
constexpr const char* kBadLayout = "an image can't be kept in this layout";

}  // namespace

std::vector<TextureId> Textures::State::idsWithoutImages(std::span<const Pass> draws) const {
  std::vector<TextureId> ids;
  const auto look = [&](const auto& slot) {
    if (slot.texture && !store.isAllocated(slot.texture)) ids.push_back(slot.texture);
  };
  for (const Pass& draw : draws) {
    std::ranges::for_each(draw.attachments, look);
    std::ranges::for_each(draw.textures, look);
  }
  return ids;
}

Expected<const Decision*> Textures::State::prepareFully(Recorder& recorder, const Pass& pass) {
  const auto decision = use(recorder, idsWithoutImages({&pass, 1}), [&] { return &policy.prepare(pass); });
  if (decision) RENDERSCALE_TRY(checkListed(**decision));
  return decision;
}

Textures::Textures(Context& context, TexturesOptions options) {
  PolicyOptions policyOptions = withinReach(context, options.policy);
  state_ = std::make_unique<State>(context.core(), std::move(policyOptions), std::move(options));
}
Textures::Textures(Textures&&) noexcept = default;
Textures& Textures::operator=(Textures&&) noexcept = default;
Textures::~Textures() = default;

Status Textures::setScale(Scale scale) {
  return require(state_->policy.setScale(scale), "a scale is outside 0.25 to 16");
}

Status Textures::overrideScale(TextureId texture, std::optional<Scale> scale) {
  return require(state_->policy.overrideScale(texture, scale), kBadScale);
}

Status Textures::overrideSize(TextureId texture, Extent host) {
  return require(state_->policy.overrideSize(texture, host), kBadScale);
}

void Textures::setMemoryBudget(uint64_t bytes) { state_->policy.setMemoryBudget(bytes); }

void Textures::endFrame() {
  state_->policy.endFrame();
  state_->store.endFrame(state_->policy);
}

const Policy& Textures::policy() const { return state_->policy; }

Expected<TextureId> Textures::create(const VkImageCreateInfo& info, VkImageLayout layout, uint64_t tag) {
  RENDERSCALE_TRY(require(isRestingLayout(layout), kBadLayout));
  RENDERSCALE_TRY(checkImage(state_->core.gpu, info));
  TextureInfo described = textureInfo(info);
  described.tag = tag;
  const TextureId id = state_->policy.create(described);
  state_->store.addImage(id, info, layout);
  return id;
}

Expected<TextureId> Textures::createView(TextureId parent, const VkImageViewCreateInfo& info) {
  RENDERSCALE_TRY(state_->check(parent));
  VkImageSubresourceRange outer = state_->store.viewInfo(parent).subresourceRange;
  const VkImageCreateInfo& image = state_->store.imageInfo(parent);
  if (state_->store.viewInfo(parent).viewType == VK_IMAGE_VIEW_TYPE_3D) {  // a 2D view takes slices as layers
    const uint32_t level = std::min(outer.baseMipLevel + info.subresourceRange.baseMipLevel, 31U);
    outer.layerCount = std::max(1U, image.extent.depth >> level);
  }
  VkImageViewCreateInfo nested = info;
  VkImageSubresourceRange& range = nested.subresourceRange;
  if (info.viewType == VK_IMAGE_VIEW_TYPE_3D) range.layerCount = 1;
  RENDERSCALE_TRY(require(nest(range.baseMipLevel, range.levelCount, outer.baseMipLevel, outer.levelCount) &&
                              nest(range.baseArrayLayer, range.layerCount, outer.baseArrayLayer, outer.layerCount),
                          "a view reaches outside its parent"));
  RENDERSCALE_TRY(checkView(image, nested));
  const bool isFlat = info.viewType == VK_IMAGE_VIEW_TYPE_2D || info.viewType == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  const TextureId id = state_->policy.createView(
      parent, {info.subresourceRange.baseMipLevel, isFlat ? Shape::Flat : Shape::Other, texelsOf(info.format)});
  const Status status = state_->store.addView(id, parent, nested);
  if (status) return id;
  state_->policy.destroy(id);
  return status;
}

Status Textures::alias(TextureId a, TextureId b) {
  RENDERSCALE_TRY(state_->check(std::array{a, b}));
  state_->policy.alias(a, b);
  return {};
}

Status Textures::unalias(TextureId a, TextureId b) {
  return require(state_->policy.unalias(a, b), "these ids name no two aliases");
}

ArrayId Textures::createArray() { return state_->policy.createArray(); }

Status Textures::setElement(Recorder& recorder, ArrayId array, uint32_t index, TextureId texture) {
  State& state = *state_;
  RENDERSCALE_TRY(checkBegun(recorder.commands()));
  if (texture) {
    RENDERSCALE_TRY(state.check(texture));
    RENDERSCALE_TRY(state.store.update(recorder, {}, {&texture, 1}, state.policy));
  }
  return require(state.policy.setElement(array, index, texture), kBadArray);
}

Status Textures::destroyArray(ArrayId array) { return require(state_->policy.destroyArray(array), kBadArray); }

Status Textures::makeView(Recorder& recorder, TextureId texture, TextureId parent, uint32_t level, uint32_t layer) {
  const ImageStore& store = state_->store;
  RENDERSCALE_TRY(state_->check(std::array{texture, parent}));
  RENDERSCALE_TRY(require(store.owner(texture) == texture && store.owner(parent) != texture,
                          "only a texture with an image of its own can become a view, and not of itself"));
  const Image inner = store.image(texture);
  const Image outer = store.image(parent);
  const VkImageSubresourceRange within = store.viewInfo(parent).subresourceRange;
  VkImageSubresourceRange range{aspectsOf(inner.format), level, inner.levels, layer, inner.layers};
  RENDERSCALE_TRY(require(nest(range.baseMipLevel, range.levelCount, within.baseMipLevel, within.levelCount) &&
                              nest(range.baseArrayLayer, range.layerCount, within.baseArrayLayer, within.layerCount) &&
                              outer.resolution.native.atLevel(range.baseMipLevel) == inner.resolution.native &&
                              inner.samples == outer.samples && inner.depth == 0 && outer.depth == 0,
                          "the parent has no such levels and layers of the texture's size"));
  RENDERSCALE_TRY(
      require(inner.format == outer.format || (store.imageInfo(parent).flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) != 0,
              "the parent has another format, and is not mutable"));

  RENDERSCALE_TRY(state_->moveInto(recorder, texture, parent, range.baseMipLevel, range.baseArrayLayer));
  state_->policy.makeView(texture, parent, level);
  return {};
}

Status Textures::destroy(TextureId texture) {
  RENDERSCALE_TRY(state_->check(texture));
  state_->policy.destroy(texture);
  state_->store.remove(texture);
  return {};
}

Status Textures::setLayout(TextureId texture, VkImageLayout layout) {
  RENDERSCALE_TRY(state_->check(texture));
  RENDERSCALE_TRY(require(isRestingLayout(layout), kBadLayout));
  state_->store.setLayout(texture, layout);
  return {};
}

Status Textures::setName(TextureId texture, std::string_view name) {
  RENDERSCALE_TRY(state_->check(texture));
  state_->store.setName(texture, name);
  return {};
}

VkImageView Textures::view(TextureId texture) const {
  return state_->store.contains(texture) ? state_->store.view(texture) : VK_NULL_HANDLE;
}

Image Textures::image(TextureId texture) const {
  return state_->store.contains(texture) ? state_->store.image(texture) : Image();
}

Expected<const Decision*> Textures::prepare(Recorder& recorder, const Pass& pass) {
  const Decision* routine = state_->policy.prepareRoutine(pass);
  return routine != nullptr ? routine : state_->prepareFully(recorder, pass);
}

Expected<std::span<const Decision>> Textures::prepareAll(Recorder& recorder, std::span<const Pass> draws) {
  std::span<const Decision> decisions;
  if (draws.empty()) return decisions;
  const auto decide = [&] { return (decisions = state_->policy.prepareAll(draws)).data(); };
  if (const auto first = state_->use(recorder, state_->idsWithoutImages(draws), decide); !first) return first.error();
  for (const Decision& decision : decisions) RENDERSCALE_TRY(checkListed(decision));
  return decisions;
}

Expected<const Decision*> Textures::touch(Recorder& recorder, TextureId texture, Touch how,
                                          std::span<const Rect> regions) {
  return state_->use(recorder, {&texture, 1}, [&] { return &state_->policy.touch(texture, how, regions); });
}

}  // namespace renderscale::vulkan
