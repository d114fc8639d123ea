#include "tools/verify/scene.hpp"

#include <cstring>

#include <renderscale/scale_table.hpp>

namespace renderscale::verify {
namespace {

// The native sizes by default. A fragment shader's is no power of two, because lavapipe would compile each shader once
// more for such textures. A kernel's is a power of two, so that its arithmetic on coordinates is exact: we can't move a
// kernel's inputs to find the samples that lie on a texel's edge, where rounding decides.
constexpr Extent kFragmentSize{72, 40};
constexpr Extent kKernelSize{64, 32};
constexpr Extent kLargeSize{320, 240};
constexpr uint32_t kMostLevels = 4;
constexpr Flags<Usage> kCountsTexels{Usage::Fetch, Usage::SizeQuery, Usage::Gather, Usage::Offset,
                                     Usage::Read,  Usage::Write,     Usage::Atomic};

Place placeOf(const auto& thing) { return {thing.set, thing.binding}; }

bool isAmong(Place place, const std::vector<Binding>& bindings) {
  return std::ranges::count(bindings, Binding{place.first, place.second}) > 0;
}

bool isNamed(Place place, const Descriptor& descriptor, const std::string& given) {
  return descriptor.isImage() &&
         (given == descriptor.name || given == std::to_string(place.first) + ':' + std::to_string(place.second));
}

std::vector<const Member*> membersOf(const Interface& interface) {
  std::vector<const Member*> members;
  for (const Member& member : interface.pushConstants.members) members.push_back(&member);
  for (const auto& [place, descriptor] : interface.descriptors)
    for (const Member& member : descriptor.block.members) members.push_back(&member);
  return members;
}

Picture makeUpPicture(Extent size, Pattern pattern, uint32_t seed) {
  // A triangle wave, which goes from 0.9 down to 0.1 and back every 64 texels.
  const auto wave = [&](int at) {
    return 0.1F + static_cast<float>(std::abs((at + static_cast<int>(seed % 16) * 11 + 1024) % 64 - 32)) / 40;
  };
  uint32_t next = seed << 20;
  return {size, [&](int x, int y) {
            Texel texel{wave(x), wave(y), wave(x + y), 0.5F + wave(x + 7 * 64 - y % 64) / 2};
            if (pattern == Pattern::Blocks)
              for (float& channel : texel) channel = (channel + noise(next++)) / 2;
            return texel;
          }};
}

/// A triangle whose inputs at each pixel are those of the place `right` and `down` native pixels further on.
/// gl_FragCoord is moved twice as far. Otherwise an expression such as gl_FragCoord.x - uv.x * width would not move.
std::array<Vertex, 3> triangleFor(const Guess& guess, Extent size, float right, float down) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float nudge = guess.inputs == Inputs::Nudged ? 0.0625F : 0;
  const auto corner = [&](float across, float along) {
    const float x = across * width + right;
    const float y = along * height + down;
    const float u = (x + nudge) / width;
    const float v = (y + nudge) / height;
    const float depth = 0.25F + 0.125F * (u + v);
    return Vertex{.position = {2 * across - 1, 2 * along - 1, depth, 1},
                  .smooth = guess.inputs == Inputs::Pixels ? Texel{x, y, x, y} : Texel{u, v, depth, 1},
                  .others = {guess.mostReal, static_cast<float>(guess.whole), u, v},
                  .fragCoord = {x + right, y + down, depth, 1}};
  };
  return {corner(0, 0), corner(2, 0), corner(0, 2)};
}

size_t bytesOfEntries(const Table& table) { return size_t{table.entries} * sizeof(TableEntry); }

}  // namespace

bool needsNativeTarget(const Report& report) {
  const auto isAllItBlurs = [](const Texture& texture) { return texture.usage.has(Usage::OnlyBlur); };
  return !report.scalable() ||
         (report.features.has(Feature::QuadParity) && std::ranges::any_of(report.textures, isAllItBlurs));
}

Interface interfaceOf(const Shader& shader) {
  Interface interface = reflect(shader.original, {shader.entryPoint, shader.options.specialization});
  const std::optional<Table>& table = shader.report.table;
  if (!table) return interface;
  Block* block = &interface.pushConstants;
  if (table->kind != TableKind::PushConstant) {
    const bool isUniform = table->kind == TableKind::Uniform;
    const Descriptor own{"table", isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
    block = &interface.descriptors.try_emplace(placeOf(*table), own).first->second.block;
  }
  block->bytes = std::max(block->bytes, static_cast<uint32_t>(table->offset + bytesOfEntries(*table)));
  return interface;
}

std::vector<std::string> unknownNames(const Interface& interface, const Settings& settings) {
  std::vector<std::string> names;
  for (const GivenTexture& given : settings.textures) {
    const auto isIt = [&](const auto& entry) { return isNamed(entry.first, entry.second, given.name); };
    if (std::ranges::none_of(interface.descriptors, isIt)) names.push_back("--texture " + given.name);
  }
  for (const GivenUniform& given : settings.uniforms) {
    if (std::ranges::none_of(membersOf(interface), [&](const Member* member) { return isNamed(*member, given.name); }))
      names.push_back("--uniform " + given.name);
  }
  return names;
}

std::string knownNames(const Interface& interface) {
  std::string textures;
  std::string uniforms;
  const auto add = [](std::string& list, const std::string& name) { list += (list.empty() ? "" : ", ") + name; };
  for (const auto& [place, descriptor] : interface.descriptors)
    if (descriptor.isImage()) add(textures, descriptor.name);
  for (const Member* member : membersOf(interface)) add(uniforms, member->name);
  return "its textures: " + (textures.empty() ? "none" : textures) +
         "; its uniforms: " + (uniforms.empty() ? "none" : uniforms);
}

Scene::Scene(const Shader& shader, const Interface& interface, const Settings& settings, const Guess& guess,
             Pattern pattern)
    : shader_(shader), interface_(interface), settings_(settings), guess_(guess), pattern_(pattern) {
  const Extent usual = guess.large ? kLargeSize : interface.isKernel() ? kKernelSize : kFragmentSize;
  const Extent size = settings.size.value_or(settings.textures.empty() ? usual : settings.textures[0].picture.size);
  native_.size = size;
  native_.groups = {(size.width - 1) / interface.groupSize[0] + 1, (size.height - 1) / interface.groupSize[1] + 1};
  native_.triangle = triangleFor(guess, size, 0, 0);
  native_.pushConstants = makeUpBlock(interface.pushConstants, guess, size, settings);
  for (const auto& [place, descriptor] : interface.descriptors) {
    Contents& contents = native_.contents[place];
    contents.bytes = descriptor.isTexelBuffer() ? makeUpTexelBuffer(descriptor.image.scalar)
                                                : makeUpBlock(descriptor.block, guess, size, settings);
    if (descriptor.isImage()) contents.levels = makeUpLevels(place, descriptor);
    contents.unnormalized = isAmong(place, shader.options.unnormalizedBindings);
  }
  chooseFilters();
  fillTable(native_);
}

Flags<Usage> Scene::usageAt(Place place) const {
  Flags<Usage> usage;
  for (const Texture& texture : shader_.report.textures)
    if (placeOf(texture) == place) usage |= texture.usage;
  return usage;
}

std::vector<Picture> Scene::makeUpLevels(Place place, const Descriptor& descriptor) const {
  const auto given = std::ranges::find_if(
      settings_.textures, [&](const GivenTexture& texture) { return isNamed(place, descriptor, texture.name); });
  const bool isGiven = given != settings_.textures.end();
  const VkImageViewType view = descriptor.image.view;
  Extent size = isGiven && descriptor.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? given->picture.size : native_.size;
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) size.height = 1;
  if (view == VK_IMAGE_VIEW_TYPE_CUBE || view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) size.width = size.height;

  const Flags<Usage> usage = usageAt(place);
  // An image that the shader only writes starts black, so that writing nothing gives a blank picture.
  if (!isGiven && usage.has(Usage::Write) && !usage.hasAny({Usage::Read, Usage::Atomic})) return {Picture(size)};
  std::vector levels{isGiven ? resizedAsBlocks(given->picture, size)
                             : makeUpPicture(size, pattern_, place.first * 5 + place.second)};
  const bool mayNameLevels = descriptor.isSampled() && !descriptor.image.multisampled &&
                             usage.hasAny({Usage::Fetch, Usage::SizeQuery}) &&
                             shader_.options.unnormalizedBindings.empty();
  for (; mayNameLevels && levels.size() < kMostLevels && size.width % 2 == 0 && size.height % 2 == 0;) {
    size = size.atLevel(1);
    levels.push_back(resizedAsBlocks(levels.back(), size));
  }
  return levels;
}

/// Blocks are sampled with the nearest filter, which gives the same at any scale. Ramps get a linear one, unless the
/// shader may be a plain copy or picks texels by hand, and so was likely written for the nearest.
void Scene::chooseFilters() {
  if (pattern_ == Pattern::Blocks) return;
  // The filters must not depend on which rewrites the user switched off, so this takes a report with all of them on.
  Options all = shader_.options;
  all.disabled = {};
  Patcher patcher(all);
  const Result full = patcher.patch(shader_.original);
  bool allMayBlend = true;
  for (const Texture& texture : (full ? full->report : shader_.report).textures) {
    const auto descriptor = interface_.descriptors.find(placeOf(texture));
    if (descriptor == interface_.descriptors.end() || !texture.usage.has(Usage::Sample)) continue;
    const bool mayBlend = !texture.usage.hasAny({Usage::Copy, Usage::NativeTexels}) && !descriptor->second.compares &&
                          descriptor->second.image.scalar == Scalar::Float;
    native_.contents[descriptor->first].linear = mayBlend;
    allMayBlend &= mayBlend;
  }
  for (const auto& [place, descriptor] : interface_.descriptors)
    if (descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLER) native_.contents[place].linear = allMayBlend;
}

Resolution Scene::target(float scale) const {
  const bool grows =
      !needsNativeTarget(shader_.report) && (!interface_.isKernel() || shader_.report.dispatch != Dispatch::Native);
  return {native_.size, native_.size.scaled(grows ? scale : 1)};
}

bool Scene::staysNative(Place place, const Descriptor& descriptor) const {
  if (descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) return needsNativeTarget(shader_.report);
  if (!descriptor.image.is2d() || isAmong(place, shader_.options.exemptBindings)) return true;
  // The policy would lend such a texture to the pass at native size, and so do we. The exception is blocks: they look
  // the same at either size, so they are scaled, which tests the rewrites too.
  const bool isLent = descriptor.readOnly && usageAt(place).hasAny({Usage::Blur, Usage::NativeTexels, Usage::Lookup});
  return (isLent && pattern_ != Pattern::Blocks) ||
         std::ranges::any_of(shader_.report.textures, [&](const Texture& texture) {
           return placeOf(texture) == place && !texture.scalable() && texture.reason != Reason::NotTwoDimensional;
         });
}

void Scene::enlarge(Contents& contents, const Descriptor& descriptor, float scale) const {
  const bool blends = pattern_ == Pattern::Ramps && descriptor.image.scalar == Scalar::Float;
  const Extent size = contents.levels[0].size.scaled(scale);
  while (contents.levels.size() > std::bit_width(std::max(size.width, size.height))) contents.levels.pop_back();
  for (uint32_t level = 0; Picture & picture : contents.levels)
    picture = (blends ? resizedSmoothly : resizedAsBlocks)(picture, size.atLevel(level++));
}

Pass Scene::scaled(float scale) const {
  Pass pass = native_;
  const Resolution resolution = target(scale);
  pass.size = resolution.host;
  pass.groups = {static_cast<uint32_t>(resolution.x().groups(shader_.report.dispatch, native_.groups.width)),
                 static_cast<uint32_t>(resolution.y().groups(shader_.report.dispatch, native_.groups.height))};
  for (const auto& [place, descriptor] : interface_.descriptors)
    if (descriptor.isImage() && !staysNative(place, descriptor)) enlarge(pass.contents[place], descriptor, scale);
  fillTable(pass);
  return pass;
}

Pass Scene::naivelyScaled(float scale) const {
  Pass pass = scaled(scale);
  pass.groups = native_.groups.scaled(target(scale).scale());
  return pass;
}

Pass Scene::moved(float right, float down) const {
  Pass pass = native_;
  pass.triangle = triangleFor(guess_, pass.size, right, down);
  return pass;
}

Pass Scene::fine(float scale) const {
  Pass pass = native_;
  pass.size = target(scale).host;
  for (const auto& [place, descriptor] : interface_.descriptors) {
    const bool showsSize = usageAt(place).hasAny(kCountsTexels) || !shader_.options.unnormalizedBindings.empty();
    const bool isAttachment = descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (descriptor.isImage() && (isAttachment || (!showsSize && pattern_ == Pattern::Ramps)) &&
        !staysNative(place, descriptor))
      enlarge(pass.contents[place], descriptor, scale);
  }
  return pass;
}

void Scene::fillTable(Pass& pass) const {
  const std::optional<Table>& table = shader_.report.table;
  if (!table) return;
  std::vector<TableEntry> entries(table->entries);
  const Resolution resolution{native_.size, pass.size};
  entries.at(0) = interface_.isKernel() ? tableEntry(resolution, {native_.groups.width, native_.groups.height})
                                        : tableEntry(resolution);
  for (const Texture& texture : shader_.report.textures) {
    const Place place = placeOf(texture);
    const auto contents = pass.contents.find(place);
    if (!texture.slot || contents == pass.contents.end() || contents->second.levels.empty()) continue;
    const size_t end = std::min(entries.size(), size_t{*texture.slot} + interface_.descriptors.at(place).count);
    for (size_t slot = *texture.slot; slot < end; ++slot)
      entries[slot] = tableEntry({native_.contents.at(place).levels[0].size, contents->second.levels[0].size});
  }
  Bytes& bytes = table->kind == TableKind::PushConstant ? pass.pushConstants : pass.contents[placeOf(*table)].bytes;
  std::memcpy(&bytes[table->offset], entries.data(), bytesOfEntries(*table));
}

void Scene::hideTable(Outputs& outputs) const {
  const std::optional<Table>& table = shader_.report.table;
  if (!table || table->kind != TableKind::Storage) return;
  for (Output& output : outputs) {
    if (output.isBuffer() && output.place == placeOf(*table))
      std::memset(&output.bits[table->offset / sizeof(uint32_t)], 0, bytesOfEntries(*table));
  }
}

}  // namespace renderscale::verify
