// Converts passes and decisions. The elements of a C array can't grow without breaking older callers, so what C++ keeps
// in an element may lie in an array of its own in C, as a pass's `samplers` do.
#include "capi/policy.hpp"

namespace renderscale::capi {
namespace {

constexpr uint32_t kWordBits = 64;

std::vector<BoundTexture>& roomForTextures() {
  thread_local std::vector<BoundTexture> textures;
  return textures;
}

void unwrapTextures(const renderscale_pass& pass, BoundTexture* out) {
  for (size_t i = 0; i < pass.textureCount; ++i) {
    const auto& [texture, set, binding, element] = pass.textures[i];
    const renderscale_sampler sampler = pass.samplers != nullptr ? pass.samplers[i] : 0;
    out[i] = {unwrap(texture),
              set,
              binding,
              element,
              (sampler & RENDERSCALE_SAMPLER_LINEAR) != 0,
              (sampler & RENDERSCALE_SAMPLER_UNNORMALIZED) != 0};
  }
}

Pass unwrapWith(const renderscale_pass& pass, const BoundTexture* textures) {
  return {.attachments = {unwrap(pass.attachments), pass.attachmentCount},
          .shaders = unwrap(pass.shaders, pass.shaderCount),
          .textures = {textures, pass.textureCount},
          .viewport = unwrapOr(pass.viewport, {}),
          .groups = unwrap(pass.groups),
          .exactViewport = unwrap(pass.exactViewport),
          .arrays = {unwrap(pass.arrays), pass.arrayCount},
          .tag = pass.tag,
          .linesOrPoints = pass.linesOrPoints,
          .clears = pass.clears};
}

/// Checks each draw, and hands it to `take` as a struct of today's size. Returns false at the first bad one.
template <class Take>
bool forEachValid(const char* function, std::span<const renderscale_pass* const> draws, Take take) {
  for (const renderscale_pass* draw : draws) {
    decltype(roomFor(draw)) room;
    if (!areValid(room, function, "a draw", draw)) return false;
    take(*draw);
  }
  return true;
}

}  // namespace

Pass unwrap(const renderscale_pass& pass) {
  std::vector<BoundTexture>& textures = roomForTextures();
  if (textures.size() < pass.textureCount) textures.resize(pass.textureCount);
  unwrapTextures(pass, textures.data());
  return unwrapWith(pass, textures.data());
}

std::optional<std::span<const Pass>> unwrapAll(const char* function, const renderscale_pass* const* draws, size_t count,
                                               renderscale_decision* const* decisions) {
  if (!isArray(draws, count) || !isArray(decisions, count)) {
    setLastError(function, "draws or decisions is null or has an impossible count");
    return {};
  }
  for (renderscale_decision* decision : std::span(decisions, count)) {
    decltype(roomFor(decision)) room;
    if (!areValid(room, function, "a decision", decision)) return {};
  }
  size_t total = 0;
  if (!forEachValid(function, {draws, count}, [&](const renderscale_pass& draw) { total += draw.textureCount; }))
    return {};

  std::vector<BoundTexture>& textures = roomForTextures();
  textures.resize(total);
  thread_local std::vector<Pass> passes;
  passes.clear();
  BoundTexture* next = textures.data();
  forEachValid(function, {draws, count}, [&](const renderscale_pass& draw) {
    unwrapTextures(draw, next);
    passes.push_back(unwrapWith(draw, std::exchange(next, next + draw.textureCount)));
  });
  return passes;
}

renderscale_decision wrap(const Decision& decision) {
  renderscale_decision wrapped{.conversions = wrap(decision.conversions.data()),
                               .conversionCount = decision.conversions.size(),
                               .target = wrap(decision.target),
                               .textures = wrap(decision.textures.data()),
                               .textureCount = decision.textures.size(),
                               .revision = decision.revision,
                               .elements = wrap(decision.elements.data()),
                               .elementCount = decision.elements.size(),
                               .elementsVersion = decision.elementsVersion,
                               .unlisted = decision.unlisted};
  for (const uint32_t index : decision.blurred) {
    if (index / kWordBits < std::size(wrapped.blurred))
      wrapped.blurred[index / kWordBits] |= uint64_t{1} << index % kWordBits;
  }
  return wrapped;
}

void fillAll(std::span<renderscale_decision* const> out, std::span<const Decision> decisions) {
  for (size_t i = 0; i < decisions.size(); ++i) fill(out[i], wrap(decisions[i]));
}

const Decision& assign(Decision& to, const renderscale_decision& from) {
  to.target = unwrap(from.target);
  assignArray(to.textures, unwrap(from.textures), from.textureCount);
  to.revision = from.revision;
  to.blurred.clear();
  for (uint32_t word = 0; word < std::size(from.blurred); ++word) {
    for (uint64_t bits = from.blurred[word]; bits != 0; bits &= bits - 1)
      to.blurred.push_back(word * kWordBits + static_cast<uint32_t>(std::countr_zero(bits)));
  }
  if (from.elementsVersion == 0 || from.elementsVersion != to.elementsVersion)
    assignArray(to.elements, unwrap(from.elements), from.elementCount);
  to.elementsVersion = from.elementsVersion;
  return to;
}

}  // namespace renderscale::capi
