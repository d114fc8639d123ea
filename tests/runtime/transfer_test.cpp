// Conversions, copies, blits, resolves, uploads and readbacks.
#include "pictures.hpp"

namespace renderscale::test {
namespace {

VkImageCopy copyOf(VkOffset2D from, VkOffset2D to, Extent size, Part part = {}) {
  return {part.layers(), {from.x, from.y, 0}, part.layers(), {to.x, to.y, 0}, {size.width, size.height, 1}};
}

Bytes afterCopy(const Bytes& source, Extent sourceSize, Bytes target, Extent targetSize, const VkImageCopy& copy) {
  const auto at = [](VkOffset3D offset, Extent size, uint32_t row) {
    return 4 * (offset.x + (offset.y + int64_t{row}) * size.width);
  };
  for (uint32_t row = 0; row < copy.extent.height; ++row) {
    std::copy_n(source.begin() + at(copy.srcOffset, sourceSize, row), 4 * copy.extent.width,
                target.begin() + at(copy.dstOffset, targetSize, row));
  }
  return target;
}

TEST(Conversions, KeepEveryBitOfEveryKindOfFormat) {
  const std::vector<std::pair<VkFormat, std::vector<Part>>> kinds{
      {VK_FORMAT_R8_SNORM, {{.texelBytes = 1}}},
      {VK_FORMAT_R5G6B5_UNORM_PACK16, {{.texelBytes = 2}}},
      {VK_FORMAT_R8G8B8A8_SRGB, {{}}},
      {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, {{}}},
      {VK_FORMAT_R16G16B16A16_SFLOAT, {{.texelBytes = 8}}},  // noise holds NaNs
      {VK_FORMAT_R32G32B32A32_SINT, {{.texelBytes = 16}}},
      {VK_FORMAT_D16_UNORM, {{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT, .texelBytes = 2}}},
      {VK_FORMAT_D32_SFLOAT_S8_UINT, {kDepth, kStencil}}};
  Host host(1);
  for (const auto& [format, parts] : kinds) {
    const auto content = [](Part part) {
      return part.aspect == kDepth.aspect && part.texelBytes == 4 ? depthNoise(kOdd) : noise(kOdd, 1, part.texelBytes);
    };
    const TextureId id = host.texture(kOdd, {.format = format, .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    for (const Part part : parts) host.upload(id, content(part), part);
    for (const Scale scale : {Scale(1.02F), Scale(1.5), Scale(2, 1.3F), Scale(1)}) rescale(host, id, scale);
    for (const Part part : parts) EXPECT_TRUE(same(host.readback(id, part), content(part))) << "format " << format;
  }
}

TEST(Conversions, GiveEachHostTexelItsOwnersValue) {
  Host host(1);
  for (const Scale scale : {Scale(0.25), Scale(0.7F), Scale(1.5), Scale(3), Scale(16, 1.1F)}) {
    must(host.textures.setScale(scale));
    const TextureId id = noisyTarget(host, kEven);
    EXPECT_TRUE(same(host.hostTexels(id), enlarged(noise(kEven), {kEven, kEven.scaled(scale)}))) << scale.x;
  }
}

TEST(Conversions, TakeImagesLargerThanTheScratchBuffer) {
  Host host(2);
  const Extent size{1000, 500};
  const TextureId id = noisyTarget(host, size);
  EXPECT_TRUE(same(host.hostTexels(id), enlarged(noise(size), {size, size.scaled(2)})));
  EXPECT_TRUE(same(host.readback(id, {}, Touch::Readback), noise(size)));
}

struct Multisampled {
  VkFormat format;
  VkImageAspectFlags aspect;
  std::string prefix;  ///< of its GLSL types
};

/// Gives each sample of each pixel a value of its own. Stencil can be written only by the pixel.
void paintSamples(Host& host, TextureId id, const Multisampled& kind) {
  const std::string value = "((p.x * 7 + p.y * 13 + gl_SampleID * 61) % 256)";
  if (kind.aspect == VK_IMAGE_ASPECT_COLOR_BIT) {
    const std::string type = kind.prefix + "vec4";
    host.draw(host.program({.fragment = "layout(location = 0) out " + type + " color; void main() { color = " + type +
                                        "(" + value + (kind.prefix.empty() ? " / 255.0" : "") + "); }",
                            .state = {.color = kind.format, .samples = VK_SAMPLE_COUNT_4_BIT}}),
              {id});
    return;
  }
  const Resolution target =
      host.draw(host.program({.fragment = "void main() { gl_FragDepth = " + value + " / 255.0; }",
                              .state = {VK_FORMAT_UNDEFINED, kind.format, VK_SAMPLE_COUNT_4_BIT}}),
                {.depth = id});
  if (kind.aspect != VK_IMAGE_ASPECT_STENCIL_BIT) return;
  host.leaveRenderPass();
  host.enterRenderPass(target, {}, id, /*withStencil=*/true);
  for (uint32_t step = 0; step < 16; ++step) {
    const VkClearAttachment clear{kind.aspect, 0, {.depthStencil = {0, 10 * step + 5}}};
    must(host.recorder.clearAttachments(target, clear,
                                        VkClearRect{{{}, {kOdd.width - 3 * step, kOdd.height - 2 * step}}, 0, 1}));
  }
}

TEST(Conversions, KeepEverySample) {
  for (const Multisampled& kind : {Multisampled{VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_ASPECT_COLOR_BIT, ""},
                                   {VK_FORMAT_R32_UINT, VK_IMAGE_ASPECT_COLOR_BIT, "u"},
                                   {VK_FORMAT_D32_SFLOAT, VK_IMAGE_ASPECT_DEPTH_BIT, ""},
                                   {VK_FORMAT_D32_SFLOAT_S8_UINT, VK_IMAGE_ASPECT_DEPTH_BIT, ""},
                                   {VK_FORMAT_D32_SFLOAT_S8_UINT, VK_IMAGE_ASPECT_STENCIL_BIT, "u"}}) {
    Host host(1);
    const TextureId id = host.texture(kOdd, {.format = kind.format, .samples = VK_SAMPLE_COUNT_4_BIT});
    const TextureId view = host.view(id, {.aspect = kind.aspect});
    const TextureId shown = host.texture(kOdd);
    const Program& show =
        host.program({painting(std::string("vec4(at(0), at(1), at(2), at(3))") + (kind.prefix.empty() ? "" : " / 255"),
                               "layout(binding = 0) uniform " + kind.prefix +
                                   "sampler2DMS source;\n#define at(i) texelFetch(source, p, i).r")});
    const auto samplesAt = [&](Scale scale) {
      rescale(host, id, scale);
      rescale(host, shown, scale);
      host.draw(show, {.color = shown, .textures = {view}});
      return host.hostTexels(shown);
    };
    paintSamples(host, id, kind);
    const Bytes native = samplesAt(1);
    ASSERT_NE(fromBytes<uint32_t>(native).front(), fromBytes<uint32_t>(native).back());
    for (const Scale scale : {Scale(2), Scale(1.3F), Scale(1)}) {
      EXPECT_TRUE(same(samplesAt(scale), enlarged(native, {kOdd, kOdd.scaled(scale)})))
          << "format " << kind.format << ", aspect " << kind.aspect << ", scale " << scale.x;
    }
  }
}

template <class Visit>
void forEachPart(uint32_t levels, uint32_t layers, Visit visit) {
  for (uint32_t level = 0; level < levels; ++level) {
    for (uint32_t layer = 0; layer < layers; ++layer)
      visit(Part{level, layer}, noise(Extent{100, 60}.atLevel(level), 10 * level + layer));
  }
}

TEST(Conversions, KeepEveryLevelAndLayerAlsoIntoALaterParent) {
  Host host(1.3F, {.policy = kEverythingIsAPicture});
  const TextureId id = host.texture({100, 60}, {.levels = 4, .layers = 3});
  const TextureId view = host.view(id, {2, 1});
  forEachPart(4, 3, [&](Part part, const Bytes& texels) { host.upload(id, texels, part); });
  EXPECT_EQ(asTarget(host, view).host, (Extent{32, 19}));
  forEachPart(4, 3, [&](Part part, const Bytes& texels) { EXPECT_TRUE(same(host.readback(id, part), texels)); });

  const TextureId parent = host.texture({200, 120}, {.levels = 5, .layers = 5});
  host.upload(parent, noise({200, 120}));
  host.changedHandles.clear();
  must(host.textures.makeView(host.recorder, id, parent, 1, 2));
  EXPECT_EQ(host.state(parent).scale, Scale(1.3F));
  EXPECT_EQ(host.changedHandles, (std::vector{parent, id, view}));
  EXPECT_TRUE(same(host.readback(view, {}, Touch::Readback), noise({25, 15}, 21)));
  EXPECT_TRUE(same(host.readback(parent, {}, Touch::Readback), noise({200, 120})));
  EXPECT_EQ(host.state(parent).scale, Scale(1.3F)) << "a picture keeps its scale through a rare readback";
  forEachPart(4, 3, [&](Part part, const Bytes& texels) {
    EXPECT_TRUE(same(host.readback(parent, {part.level + 1, part.layer + 2}), texels));
  });
}

TEST(Conversions, KeepALongChainBelowNativeScale) {
  Host host(0.5, {.policy = kEverythingIsAPicture});
  const TextureId id = host.texture({100, 60}, {.levels = 7, .layers = 3});
  forEachPart(7, 3, [&](Part part, const Bytes& texels) { host.upload(id, texels, part); });
  const Resolution resolution = asTarget(host, id);
  EXPECT_EQ(resolution.host, (Extent{64, 38}));
  forEachPart(7, 3, [&](Part part, const Bytes& texels) {
    EXPECT_TRUE(same(host.hostTexels(id, part), enlarged(texels, resolution.atLevel(part.level))));
  });
}

TEST(Conversions, WorkOnTheHostsOwnImagesFromADecisionKeptForLater) {
  Host host(1);
  Policy policy(host.context.policyOptions());
  policy.setScale(1.5);
  const Attachment target{policy.create({kOdd})};
  const Conversion conversion = policy.prepare({{&target, 1}}).conversions.at(0);
  policy.endFrame();

  const auto format = VK_FORMAT_R8G8B8A8_UNORM;
  const Image before(host.device, {.native = {conversion.from.width, conversion.from.height}, .format = format});
  const Image after(host.device, {.native = {conversion.to.width, conversion.to.height}, .format = format});
  before.write(noise(kOdd));
  must(host.recorder.convert({before.handle(), format, {conversion.native, conversion.from}},
                             {after.handle(), format, {conversion.native, conversion.to}}));
  host.finish();
  EXPECT_TRUE(same(after.read(4), enlarged(noise(kOdd), {kOdd, kOdd.scaled(1.5)})));
}

TEST(Conversions, FollowTheLayoutThatTheHostHasMovedAnImageTo) {
  Host host(2);
  const TextureId id = noisyTarget(host, kOdd);
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .newLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                    .image = host.textures.image(id).handle,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(host.commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &change);
  must(host.textures.setLayout(id, change.newLayout));
  const VkImageCopy within = copyOf({0, 0}, {31, 20}, {30, 20});
  must(host.textures.copy(host.recorder, id, id, within));
  EXPECT_TRUE(same(host.readback(id, {}, Touch::Readback), afterCopy(noise(kOdd), kOdd, noise(kOdd), kOdd, within)));
}

TEST(Buffers, ASubRectangleWithPaddedRowsGoesUpAndComesBackUnchanged) {
  const Extent padded{40, 21};
  const VkBufferImageCopy region{160, padded.width, 0, Part().layers(), {7, 5, 0}, {33, 19, 1}};
  const VkImageCopy inBuffer = copyOf({0, 1}, {0, 1}, {33, 19});
  for (const float scale : {0.5F, 1.F, 1.3F, 3.F}) {
    Host host(scale);
    const TextureId id = noisyTarget(host, kOdd);
    const Buffer& back = host.buffer(noise(padded, 3));
    must(host.textures.upload(host.recorder, host.buffer(noise(padded, 2)).handle(), id, region));
    must(host.textures.readback(host.recorder, id, back.handle(), region, Touch::PictureReadback));
    host.finish();
    EXPECT_TRUE(same(back.read(), afterCopy(noise(padded, 2), padded, noise(padded, 3), padded, inBuffer))) << scale;
    if (scale < 1) continue;
    const Bytes whole = afterCopy(noise(padded, 2), padded, noise(kOdd), kOdd, copyOf({0, 1}, {7, 5}, {33, 19}));
    EXPECT_TRUE(same(host.hostTexels(id), enlarged(whole, {kOdd, kOdd.scaled(scale)}))) << scale;
  }
}

TEST(Copies, HitTheRightRegionsAcrossScalesAlsoAfterADepthCopy) {
  Host host(1);
  const Extent depthSize{90, 70};
  const VkImageCopy colorCopy = copyOf({3, 11}, {20, 4}, {37, 29});
  const VkImageCopy depthCopy = copyOf({40, 30}, {1, 2}, {45, 33}, kDepth);
  const auto make = [&](Extent size, const Bytes& texels, Part part, float scale) {
    const TextureId id =
        host.texture(size, {part.aspect == kDepth.aspect ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R8G8B8A8_UNORM});
    rescale(host, id, scale);
    host.upload(id, texels, part);
    return id;
  };
  for (const auto& [from, to] :
       {std::pair{1.F, 2.F}, {3.F, 1.F}, {2.F, 2.F}, {1.5F, 1.5F}, {1.3F, 2.7F}, {2.F, 0.5F}}) {
    const std::array depths{make(depthSize, depthNoise(depthSize, 1), kDepth, from),
                            make(depthSize, depthNoise(depthSize, 2), kDepth, to)};
    const std::array colors{make(kOdd, noise(kOdd), {}, from), make(kEven, noise(kEven, 2), {}, to)};
    must(host.textures.copy(host.recorder, depths[0], depths[1], depthCopy));
    must(host.textures.copy(host.recorder, colors[0], colors[1], colorCopy));
    const Bytes depth = afterCopy(depthNoise(depthSize, 1), depthSize, depthNoise(depthSize, 2), depthSize, depthCopy);
    const Bytes color = afterCopy(noise(kOdd), kOdd, noise(kEven, 2), kEven, colorCopy);
    EXPECT_TRUE(same(host.hostTexels(colors[1]), enlarged(color, {kEven, kEven.scaled(to)}))) << from << " to " << to;
    EXPECT_TRUE(same(host.hostTexels(depths[1], kDepth), enlarged(depth, {depthSize, depthSize.scaled(to)})));
  }
}

TEST(Copies, KeepTheDetailOfAScaledSource) {
  Host host(3);
  const TextureId source = host.texture(kOdd);
  const TextureId target = host.texture(kOdd);
  host.draw(host.program({painting(kFineDetail)}), {source});
  must(host.textures.copy(host.recorder, source, target, copyOf({}, {}, kOdd)));
  EXPECT_TRUE(same(host.hostTexels(target), host.hostTexels(source)));
}

TEST(Copies, GoBetweenAScaledArrayAndTheSlicesOfAVolume) {
  Host host(2);
  const TextureId array = host.texture(kOdd, {.layers = 2, .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
  const TextureId volume = must(host.textures.create({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                                      .imageType = VK_IMAGE_TYPE_3D,
                                                      .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                      .extent = {kOdd.width, kOdd.height, 3},
                                                      .mipLevels = 1,
                                                      .arrayLayers = 1,
                                                      .samples = VK_SAMPLE_COUNT_1_BIT}));
  asTarget(host, array);
  for (const uint32_t layer : {0U, 1U}) host.upload(array, noise(kOdd, layer), {.layer = layer});
  const VkImageSubresourceLayers both{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2};
  must(host.textures.copy(host.recorder, array, volume,
                          VkImageCopy{both, {}, Part().layers(), {0, 0, 1}, {kOdd.width, kOdd.height, 2}}));
  must(host.textures.copy(host.recorder, volume, array,
                          VkImageCopy{Part().layers(), {0, 0, 2}, Part().layers(), {}, {kOdd.width, kOdd.height, 1}}));
  EXPECT_EQ(host.state(array).scale, Scale(2));
  EXPECT_EQ(host.state(volume).cause, Cause::Ineligible);
  EXPECT_TRUE(same(host.readback(array), noise(kOdd, 1)));
}

TEST(Copies, IntoCompressedBlocksTakeTheNativeTexels) {
  Host host(2, {.policy = kEverythingIsAPicture});
  const TextureId blocks = host.texture({16, 12}, {VK_FORMAT_R32G32_UINT});
  const TextureId compressed = host.texture(kEven, {VK_FORMAT_BC1_RGBA_UNORM_BLOCK});
  const Bytes content = noise({16, 12}, 1, 8);
  host.upload(blocks, content);
  EXPECT_EQ(asTarget(host, blocks).scale(), Scale(2));
  must(host.textures.copy(host.recorder, blocks, compressed, copyOf({}, {}, {16, 12})));
  Bytes found = host.readback(compressed);
  found.resize(content.size());
  EXPECT_TRUE(same(found, content));
}

TEST(Blits, FlipAndStretchAcrossScales) {
  const auto resultAt = [](Scale from, Scale to) {
    Host host(from);
    const TextureId target = noisyTarget(host, kEven, 2);
    rescale(host, target, to);
    const VkImageBlit blit{Part().layers(), {{4, 30, 0}, {24, 10, 1}}, Part().layers(), {{50, 3, 0}, {10, 23, 1}}};
    must(host.textures.blit(host.recorder, noisyTarget(host, kEven), target, blit, VK_FILTER_NEAREST));
    return host.readback(target);
  };
  const Bytes native = resultAt(1, 1);
  EXPECT_FALSE(same(native, noise(kEven, 2)));
  EXPECT_TRUE(same(resultAt(2, 3), native));
  EXPECT_TRUE(same(resultAt(3, 1), native));
}

TEST(Resolves, AverageSamplesAcrossScales) {
  const auto resultAt = [](Scale from, Scale to) {
    Host host(1);
    const TextureId source = host.texture(kOdd, {.samples = VK_SAMPLE_COUNT_4_BIT});
    const TextureId target = noisyTarget(host, kEven);
    paintSamples(host, source, {VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_ASPECT_COLOR_BIT, ""});
    rescale(host, source, from);
    rescale(host, target, to);
    must(host.textures.resolve(host.recorder, source, target,
                               std::bit_cast<VkImageResolve>(copyOf({3, 11}, {20, 4}, {37, 29}))));
    return host.readback(target);
  };
  const Bytes native = resultAt(1, 1);
  EXPECT_FALSE(same(native, noise(kEven)));
  EXPECT_TRUE(same(resultAt(2, 2), native));
  EXPECT_TRUE(same(resultAt(2, 1), native));
  EXPECT_TRUE(same(resultAt(1.3F, 3), native));
}

}  // namespace
}  // namespace renderscale::test
