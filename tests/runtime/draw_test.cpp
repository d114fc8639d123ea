// Draws in native units, and the picture on its way to the window.
#include <numeric>

#include "pictures.hpp"

namespace renderscale::test {
namespace {

constexpr std::array<float, 4> kOneStep{1.F / 255, 0, 0, 0};

size_t countOf(const Bytes& texels, uint32_t value) {
  return static_cast<size_t>(std::ranges::count(fromBytes<uint32_t>(texels), value));
}

TextureId blackTarget(Host& host, Extent size) {
  const TextureId id = host.texture(size);
  must(host.textures.clear(host.recorder, id, {}));
  return id;
}

TEST(Draws, ANativePassThatSharesTheDepthBufferCostsTheSceneNothing) {
  Host host(2);
  const DrawState withDepth{.depth = VK_FORMAT_D32_SFLOAT};
  const Program& scene = host.program({.fragment = "layout(location = 0) out vec4 color; void main() { color = "
                                                   "vec4(1); gl_FragDepth = fract(uv.x * 9 + value.x); }",
                                       .state = withDepth});
  const Program& blur = host.program({.fragment = painting("vec4(imageAtomicAdd(counter, ivec2(0), 1))",
                                                           "layout(binding = 0, r32ui) uniform uimage2D counter;"),
                                      .state = {.depth = VK_FORMAT_D32_SFLOAT, .writesDepth = false}});
  const TextureId color = host.texture(kEven);
  const TextureId blurred = host.texture(kEven);
  const TextureId depth = host.texture(kEven, {VK_FORMAT_D32_SFLOAT});
  const TextureId counter = host.texture({1, 1}, {VK_FORMAT_R32_UINT});
  const Part depths{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT};
  std::vector<VkImage> lent;
  for (int frame = 0; frame < 3; ++frame, host.endFrame()) {
    EXPECT_EQ(host.draw(scene, {color, depth, {}, {0.3F * static_cast<float>(frame)}}).scale(), Scale(2));
    const Bytes detailed = host.hostTexels(depth, depths);
    const Bytes native = host.readback(depth, depths);
    EXPECT_EQ(host.draw(blur, {blurred, depth, {counter}}).scale(), Scale(1));
    EXPECT_TRUE(same(host.hostTexels(depth, depths), native));
    lent.push_back(host.textures.image(depth).handle);
    must(host.textures.touch(host.recorder, depth, Touch::GpuRead));
    EXPECT_TRUE(same(host.hostTexels(depth, depths), detailed));
  }
  EXPECT_EQ(lent[0], lent[2]) << "no image is allocated from frame to frame";
}

TEST(Draws, ALentTextureReturnsUntouchedManyFramesLaterAlsoToAViewMadeMeanwhile) {
  Host host(2);
  const TextureId id = host.texture(kEven);
  const TextureId copied = host.texture(kEven);
  host.draw(host.program({painting(kFineDetail)}), {id});
  const Bytes detailed = host.hostTexels(id);
  for (int frame = 0; frame < 20; ++frame, host.endFrame()) asTargetOfNativePass(host, id);
  EXPECT_TRUE(host.state(id).lent);
  host.draw(host.program({painting("texelFetch(source, p, 0)", kSource)}),
            {.color = copied, .textures = {host.view(id, {})}});
  EXPECT_TRUE(same(host.hostTexels(copied), detailed));
}

TEST(Draws, AnImageKeptFromANativePassIsNotReusedOnceItsTextureIsWritten) {
  Host host(2);
  const TextureId id = noisyTarget(host, kEven);
  const std::array scene{Attachment{host.texture(kEven)}, Attachment{id}};
  asTargetOfNativePass(host, id);
  ASSERT_EQ(must(host.textures.prepare(host.recorder, {scene}))->target.scale(), Scale(2));
  host.upload(id, noise(kEven, 2));
  // Only the newcomer is converted for this.
  must(host.textures.alias(id, host.texture(kEven)));
  must(host.textures.touch(host.recorder, id, Touch::GpuRead));
  EXPECT_TRUE(same(host.readback(id, {}, Touch::Readback), noise(kEven, 2)));
}

TEST(Draws, AnSrgbViewOfAStorageImageLeavesThatUsageOut) {
  Host host(2);
  constexpr VkFormat kSrgb = VK_FORMAT_R8G8B8A8_SRGB;
  const TextureId extended =
      host.texture(kEven, {.format = kSrgb,
                           .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT,
                           .extendedUsage = VK_IMAGE_USAGE_STORAGE_BIT});
  const TextureId moved = host.texture(kEven, {kSrgb});
  must(
      host.textures.makeView(host.recorder, moved, host.texture(kEven, {.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT})));
  const Program& white = host.program({.fragment = painting("vec4(1)"), .state = {kSrgb}});
  for (const TextureId id : {extended, moved}) {
    host.draw(white, {id});
    EXPECT_EQ(countOf(host.readback(id), ~0U), kEven.width * kEven.height);
  }
}

TEST(Draws, APictureKeepsItsDetailAsAViewOfALongMipChain) {
  Host host(2);
  const TextureId id = host.texture(kEven);
  host.draw(host.program({painting(kFineDetail)}), {id});
  const Bytes detailed = host.hostTexels(id);
  must(host.textures.makeView(host.recorder, id, host.texture(kEven, {.levels = 7})));
  asTarget(host, id);
  EXPECT_TRUE(same(host.hostTexels(id), detailed));
}

TEST(Draws, APictureKeepsAFractionalScaleAsItBecomesALowerLevel) {
  Host host(1.3F);
  const TextureId id = noisyTarget(host, kOdd);
  must(host.textures.makeView(host.recorder, id, host.texture(kOdd.scaled(2), {.levels = 2}), 1));
  EXPECT_EQ(host.state(id).scale, Scale(1.3F));
}

TEST(Draws, TargetsThatHoldDataHaveTheSameBytesAsAtNativeScale) {
  const auto bytesAt = [](Scale scale) {
    Host host(scale);
    const TextureId scene = noisyTarget(host, kEven);
    const Program& table =
        host.program({painting("vec4(uv.x, sin(gl_FragCoord.x), texelFetch(source, p % 48, 0).rg)", kSource)});
    const Program& compressor = host.program({.compute = kSource + std::string(R"(
      layout(local_size_x = 8, local_size_y = 8) in;
      layout(binding = 1, rgba32ui) uniform writeonly uimage2D blocks;
      void main() {
        const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        imageStore(blocks, at, uvec4(at, packUnorm4x8(texelFetch(source, at % 48, 0)), 7));
      })")});
    std::vector<Bytes> results;
    for (const Extent size : {Extent{256, 1}, Extent{1, 1}}) {
      const TextureId id = host.texture(size);
      host.draw(table, {.color = id, .textures = {scene}});
      results.push_back(host.hostTexels(id));
    }
    const TextureId blocks = host.texture({256, 128}, {VK_FORMAT_R32G32B32A32_UINT});
    host.dispatch(compressor, {scene, blocks}, {32, 16});
    results.push_back(host.hostTexels(blocks, {.texelBytes = 16}));
    return results;
  };
  EXPECT_TRUE(bytesAt(3) == bytesAt(1));
}

void expectOneCentredBlob(const std::vector<float>& picture, size_t side) {
  const auto row = std::span(picture).subspan(side / 2 * side, side);
  const float peak = row[side / 2];
  ASSERT_GT(peak, 0.01F);
  EXPECT_EQ(row[0], 0);
  for (size_t x = 0; x < side / 2; ++x) {
    EXPECT_NEAR(row[x], row[side - 1 - x], peak / 100);
    EXPECT_NEAR(row[x], picture[x * side + side / 2], peak / 100);
    EXPECT_GE(row[x + 1], row[x] - peak / 1000) << "a second peak";
    EXPECT_LT(row[x + 1] - row[x], peak / 10) << "a step";
  }
}

TEST(Draws, ABloomChainGivesOneSmoothCentredBlob) {
  for (const bool keepsSmallOnesNative : {false, true}) {
    Host host(4, {.policy = kEverythingIsAPicture, .filter = VK_FILTER_LINEAR});
    const DrawState state{VK_FORMAT_R32_SFLOAT};
    const Program& spot =
        host.program({.fragment = painting("vec4(length(gl_FragCoord.xy - 64) < 6)"), .state = state});
    const Program& blur = host.program(
        {.fragment = painting(
             "(tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1) + 2 * (tap(0, 1) + tap(1, 0) + tap(0, -1) + tap(-1, "
             "0)) + 4 * tap(0, 0)) / 16",
             kSource +
                 std::string("\n#define tap(x, y) textureLod(source, uv + vec2(x, y) / textureSize(source, 0), 0)")),
         .state = state});
    TextureId last = host.texture({128, 128}, {state.color});
    host.draw(spot, {last});
    for (const uint32_t side : {64U, 32U, 16U, 32U, 64U, 128U}) {
      const TextureId next = host.texture({side, side}, {state.color});
      const bool isOverridden = keepsSmallOnesNative && side <= 32;
      const bool native = isOverridden || side < host.state(last).resolution.native.width;
      if (isOverridden) must(host.textures.overrideScale(next, 1));
      EXPECT_EQ(host.draw(blur, {.color = next, .textures = {last}}).scale(), Scale(native ? 1 : 4));
      last = next;
    }
    expectOneCentredBlob(fromBytes<float>(host.hostTexels(last)), 512);
  }
}

TEST(Draws, AFullTargetAndAbuttingScissorsWriteEachHostPixelOnce) {
  for (const Scale scale : {Scale(1.3F), Scale(0.25F), Scale(0.7F, 2.5F), Scale(16)}) {
    Host host(scale);
    const Program& add = host.program({.fragment = painting("value"), .state = {.adds = true}});
    const TextureId id = blackTarget(host, kOdd);
    const Extent size = host.draw(add, {.color = id, .value = kOneStep}).host;
    host.draw(add, {.color = id, .value = kOneStep, .viewport = VkViewport{0, 47, 61, -47, 0, 1}});
    for (const VkRect2D scissor : {VkRect2D{{0, 0}, {25, 47}}, {{25, 0}, {36, 15}}, {{25, 15}, {36, 32}}}) {
      host.draw(add, {.color = id, .value = kOneStep, .scissor = scissor});
    }
    EXPECT_EQ(size, kOdd.scaled(scale));
    EXPECT_EQ(countOf(host.hostTexels(id), 3), size.width * size.height);
  }
}

TEST(Draws, CoverTheSameNativeTexelsInTargetsOfDifferentSizesAndLevels) {
  struct Case {
    Extent color;  ///< of level 0
    uint32_t level;
    Extent depth;
    Scale wanted;
    Scale scale;
  };
  for (const Case& given : {Case{kOdd, 0, kOdd, 1.3F, 1.3F},
                            {{60, 44}, 0, kEven, 1.3F, 1.25},
                            {{60, 44}, 0, kEven, 0.6F, 0.75},
                            {{92, 68}, 1, {46, 34}, 2.75, 2.5},
                            {kOdd, 0, kEven, 3, 3},
                            {{92, 71}, 1, {46, 35}, 2, 1}}) {
    Host host(given.wanted);
    const TextureId image = host.texture(given.color, {.levels = 2});
    const TextureId depth = host.texture(given.depth, {VK_FORMAT_D32_SFLOAT});
    const TextureId color = host.view(image, {given.level});
    for (const TextureId id : {image, depth}) must(host.textures.clear(host.recorder, id, {}));
    const Program& ones = host.program(
        {.fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); gl_FragDepth = 1; }",
         .state = {.depth = VK_FORMAT_D32_SFLOAT}});
    const Extent size = given.color.atLevel(given.level);
    host.draw(ones,
              {.color = color, .depth = depth, .scissor = VkRect2D{{21, 19}, {size.width - 21, size.height - 19}}});

    const auto expectCovered = [&](TextureId id, const Bytes& texels, uint32_t value) {
      const Resolution resolution = host.state(id).resolution;
      std::vector<uint32_t> native;
      for (uint32_t y = 0; y < resolution.native.height; ++y) {
        for (uint32_t x = 0; x < resolution.native.width; ++x)
          native.push_back(x >= 21 && x < size.width && y >= 19 && y < size.height ? value : 0);
      }
      EXPECT_TRUE(same(texels, enlarged(toBytes(native), resolution))) << "at " << given.wanted.x;
      EXPECT_EQ(host.state(id).scale, given.scale);
    };
    expectCovered(color, host.hostTexels(color, {given.level}), ~0U);
    expectCovered(depth, host.hostTexels(depth, {.aspect = VK_IMAGE_ASPECT_DEPTH_BIT}), std::bit_cast<uint32_t>(1.F));
  }
}

TEST(Draws, ViewportsScissorsAndClearsCoverTheSameTexels) {
  Host host(1.3F);
  const VkRect2D rect{{7, 9}, {33, 17}};
  const Program& white = host.program({painting("vec4(1)")});
  const std::array ids{blackTarget(host, kOdd), blackTarget(host, kOdd), blackTarget(host, kOdd)};
  host.draw(white, {.color = ids[0], .scissor = rect});
  host.draw(white, {.color = ids[1], .viewport = VkViewport{7, 26, 33, -17, 0, 1}});
  const Resolution target = asTarget(host, ids[2]);
  host.enterRenderPass(target, ids[2]);
  must(host.recorder.clearAttachments(target, VkClearAttachment{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 1, 1, 1}}}},
                                      VkClearRect{rect, 0, 1}));
  for (const TextureId id : ids) {
    const Bytes native = host.readback(id);
    EXPECT_EQ(countOf(native, ~0U), 33U * 17);
    EXPECT_TRUE(same(host.hostTexels(id), enlarged(host.readback(ids[0]), target)));
  }
}

TEST(Draws, OcclusionQueriesCountNativePixels) {
  Host host(1);
  const Program& white = host.program({painting("vec4(1)")});
  const TextureId id = host.texture(kEven);
  const auto pool = host.device.create(
      vkCreateQueryPool, vkDestroyQueryPool,
      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1});
  const auto count = [&](Scale scale, const Program& program, VkExtent2D size) {
    must(host.textures.setScale(scale));
    vkCmdResetQueryPool(host.commands(), pool.get(), 0, 1);
    const Resolution target = host.draw(program, {.color = id, .scissor = VkRect2D{{4, 4}, size}, .query = pool.get()});
    host.finish();
    uint64_t passed = 0;
    check(vkGetQueryPoolResults(host.device.handle(), pool.get(), 0, 1, sizeof(passed), &passed, sizeof(passed),
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return static_cast<double>(target.nativeSamples(passed));
  };
  for (const float scale : {1.F, 2.F, 3.F}) EXPECT_EQ(count(scale, white, {33, 17}), 561);
  // Each side can be off by up to one host pixel.
  for (const float scale : {0.5F, 0.75F, 1.3F, 2.5F})
    EXPECT_NEAR(count(scale, white, {33, 17}), 561, (33 + 17) / scale + 4);
  const Program& speck = host.program({"void main() { if (distance(gl_FragCoord.xy, vec2(5.5)) > 0.1) discard; }"});
  EXPECT_EQ(count(3, speck, {33, 17}), 1) << "one host pixel is a ninth of a native one";
}

TEST(Draws, PointsAndLinesKeepTheirNativeWidth) {
  Host host(3);
  const auto pixels = [&](VkPrimitiveTopology topology, const std::string& vertex, uint32_t vertices) {
    const TextureId id = blackTarget(host, kEven);
    host.draw(host.program({.fragment = painting("vec4(1)"),
                            .vertex = "void main() {" + vertex + "}",
                            .state = {.topology = topology}}),
              {.color = id, .vertices = vertices, .lineWidth = 2});
    return countOf(host.hostTexels(id), ~0U);
  };
  EXPECT_EQ(pixels(VK_PRIMITIVE_TOPOLOGY_POINT_LIST, "gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4;", 1), 12U * 12);
  EXPECT_EQ(pixels(VK_PRIMITIVE_TOPOLOGY_LINE_LIST, "gl_Position = vec4(gl_VertexIndex - 0.5, 0, 0, 1);", 2), 6U * 96);
  const Resolution tripled{kEven, kEven.scaled(3)};
  EXPECT_EQ(host.context.lineWidth(tripled, 1e6), host.device.properties().limits.lineWidthRange[1]);
  EXPECT_EQ(must(vulkan::Context::create(host.device.host())).lineWidth(tripled, 2), 1) << "without wideLines";
}

TEST(Draws, PointsKeepTheirSizeInHostPixelsWithoutLargePoints) {
  Host host(3, {.largePoints = false});
  const TextureId id = blackTarget(host, kEven);
  host.draw(host.program({.fragment = painting("vec4(1)"),
                          .vertex = "void main() { gl_Position = vec4(0.1, 0.1, 0, 1); gl_PointSize = 1 + value.x; }",
                          .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}}),
            {.color = id, .vertices = 1});
  EXPECT_EQ(countOf(host.hostTexels(id), ~0U), 1U);
}

TEST(Draws, AViewportWithFractionalEndsCoversWholeNativePixels) {
  const auto picture = [](Scale scale, const VkViewport& viewport) {
    Host host(scale);
    const TextureId id = blackTarget(host, kEven);
    const Resolution target = host.draw(host.program({painting("vec4(1)")}), {.color = id, .viewport = viewport});
    return std::pair(host.hostTexels(id), target);
  };
  for (const VkViewport viewport : {VkViewport{0.5, 0.5, 64, 48, 0, 1}, {3.25, 40.75, 20.5, -30.5, 0, 1}}) {
    const Bytes native = picture(1, viewport).first;
    for (const float scale : {1.5F, 4.F}) {
      const auto [texels, target] = picture(scale, viewport);
      EXPECT_TRUE(same(texels, enlarged(native, target))) << viewport.x << " at " << scale;
    }
  }
}

TEST(Draws, AViewportPastTheDevicesLimitsIsRefusedUnlessThePassNamedIt) {
  const auto side = static_cast<float>(synchronizedDevice().properties().limits.maxViewportDimensions[0]);
  for (const Viewport far : {Viewport{0, 0, side / 2, 8}, {-side, 0, 8, 8}, {0, side - 8, 8, -8}}) {
    Host host(4);
    const VkViewport native{far.x, far.y, far.width, far.height, 0, 1};
    const std::array target{Attachment{host.texture(kEven)}};
    EXPECT_EQ(host.context.viewport(asTarget(host, target[0].texture), native).error().code, vulkan::kMisuse);
    const Resolution lowered =
        must(host.textures.prepare(host.recorder, {.attachments = target, .exactViewport = far}))->target;
    EXPECT_EQ(must(host.context.viewport(lowered, native)).width, 2 * far.width);
  }
}

TEST(Draws, SlopeBiasMovesDepthAsFarAsAtNativeScale) {
  constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;
  const auto biasAt = [](Scale scale) {
    Host host(scale);
    const TextureId depth = host.texture(kEven, {kDepth});
    const auto depthWith = [&](float slopeBias) {
      host.draw(host.program({.fragment = "void main() {}",
                              .vertex = R"(void main() {
                                const vec2 at = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
                                gl_Position = vec4(at, 0.25 + at.x / 8, 1);
                              })",
                              .state = {.color = VK_FORMAT_UNDEFINED, .depth = kDepth, .slopeBias = slopeBias}}),
                {.depth = depth});
      return fromBytes<float>(host.hostTexels(depth, {.aspect = VK_IMAGE_ASPECT_DEPTH_BIT}))[0];
    };
    const float biased = depthWith(asTarget(host, depth).depthBiasSlope(4));
    return biased - depthWith(0);
  };
  for (const Scale scale : {Scale(1), Scale(3), Scale(0.5), Scale(1.5), Scale(4, 2)}) {
    EXPECT_NEAR(biasAt(scale), 4 * 0.25 / kEven.width, 1e-5) << "at " << scale.x;
  }
}

TEST(Draws, ChangingTheScaleWithFramesInFlightEndsInTheSamePicture) {
  const auto pictureAfter = [](const std::vector<Scale>& scales) {
    Host host(1);
    const Program& scene = host.program({painting(kFineDetail)});
    const Program& combine =
        host.program({painting("(texelFetch(source, p, 0) + texelFetch(old, p, 0)) / 2",
                               kSource + std::string("layout(binding = 1) uniform sampler2D old;"))});
    const TextureId color = host.texture(kEven);
    const TextureId output = host.texture(kEven);
    const TextureId old = host.texture(kEven);
    host.upload(old, noise(kEven));
    for (const Scale scale : scales) {
      must(host.textures.setScale(scale));
      host.changedHandles.clear();
      const VkImageView before = host.textures.view(color);
      asTarget(host, old);
      host.draw(scene, {color});
      host.draw(combine, {.color = output, .textures = {color, old}});
      EXPECT_EQ(std::ranges::count(host.changedHandles, color), before != host.textures.view(color) ? 1 : 0);
      host.endFrame();
    }
    return host.hostTexels(output);
  };
  EXPECT_TRUE(same(pictureAfter({1, 3, 3, 1.3F, 4, {1, 2}, 1, 2}), pictureAfter({2})));
}

}  // namespace
}  // namespace renderscale::test
