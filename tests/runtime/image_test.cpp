// Which images, views and regions are taken, and that all others are refused before Vulkan sees them.
#include <renderscale/vulkan/output_filter.hpp>

#include "pictures.hpp"

namespace renderscale::test {
namespace {

constexpr VkImageAspectFlags kColor = VK_IMAGE_ASPECT_COLOR_BIT;

VkImageCreateInfo imageInfo(VkFormat format = VK_FORMAT_R8G8B8A8_UNORM) {
  return flatImage(kEven, format, VK_IMAGE_USAGE_SAMPLED_BIT);
}

VkImageViewCreateInfo viewInfo(VkImageViewType type, VkImageSubresourceRange range,
                               VkFormat format = VK_FORMAT_R8G8B8A8_UNORM) {
  return {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .viewType = type, .format = format, .subresourceRange = range};
}

void expectMisuse(std::initializer_list<vulkan::Status> errors) {
  for (const vulkan::Status& error : errors)
    EXPECT_EQ(error.code, vulkan::kMisuse) << "call " << &error - errors.begin();
}

TEST(Images, AViewOfSlicesClearsAndTransfersOnlyThose) {
  Host host(2);
  VkImageCreateInfo info = imageInfo();
  info.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
  info.imageType = VK_IMAGE_TYPE_3D;
  info.extent.depth = 5;
  info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  const TextureId volume = must(host.textures.create(info));
  const TextureId middle =
      must(host.textures.createView(volume, viewInfo(VK_IMAGE_VIEW_TYPE_2D_ARRAY, {kColor, 0, 1, 1, 2})));
  const TextureId last = host.view(volume, {.layer = 4});
  must(host.textures.clear(host.recorder, volume, {}));
  must(host.textures.clear(host.recorder, middle, {{{1, 1, 1, 1}}}));
  must(host.textures.copy(host.recorder, noisyTarget(host, kEven), last,
                          VkImageCopy{Part().layers(), {}, Part().layers(), {}, imageInfo().extent}));
  const size_t bytes = noise(kEven).size();
  const std::array expected{Bytes(bytes), Bytes(bytes, std::byte{255}), Bytes(bytes, std::byte{255}), Bytes(bytes),
                            noise(kEven)};
  for (uint32_t slice = 0; slice < 5; ++slice) {
    VkBufferImageCopy region = wholeOf(kEven);
    region.imageOffset.z = static_cast<int32_t>(slice);
    const Buffer& texels = host.buffer(Bytes(bytes));
    must(host.textures.readback(host.recorder, volume, texels.handle(), region));
    host.finish();
    EXPECT_TRUE(same(texels.read(), expected[slice])) << "slice " << slice;
  }
  EXPECT_TRUE(same(host.readback(last), noise(kEven)));
  expectMisuse({host.textures.createView(middle, viewInfo(VK_IMAGE_VIEW_TYPE_2D, {kColor, 0, 1, 2, 1})).error()});
}

TEST(Images, RegionsMayAskForTheRemainingLayers) {
  Host host(1.5);
  const TextureId from = host.texture(kEven, {.layers = 3});
  const TextureId to = host.texture(kEven, {.layers = 2});
  const VkImageSubresourceLayers fromSecond{kColor, 0, 1, VK_REMAINING_ARRAY_LAYERS};
  const VkImageSubresourceLayers all{kColor, 0, 0, VK_REMAINING_ARRAY_LAYERS};
  const Bytes texels = noise({kEven.width, 2 * kEven.height});
  must(host.textures.upload(host.recorder, host.buffer(texels).handle(), from,
                            VkBufferImageCopy{0, 0, 0, fromSecond, {}, imageInfo().extent}));
  asTarget(host, from);
  must(host.textures.copy(host.recorder, from, to, VkImageCopy{fromSecond, {}, all, {}, imageInfo().extent}));
  const Buffer& back = host.buffer(Bytes(texels.size()));
  must(host.recorder.readback(host.textures.image(to), back.handle(),
                              VkBufferImageCopy{0, 0, 0, all, {}, imageInfo().extent}));
  host.finish();
  EXPECT_TRUE(same(back.read(), texels));
}

TEST(Images, TheFormatsOfLaterVulkansAreColours) {
  const TextureInfo a1b5g5r5 = vulkan::textureInfo(imageInfo(static_cast<VkFormat>(1000470000)));
  const TextureInfo a8 = vulkan::textureInfo(imageInfo(static_cast<VkFormat>(1000470001)));
  EXPECT_EQ(std::pair(a1b5g5r5.texels, a1b5g5r5.bytesPerTexel), std::pair(Texels::Color, 2U));
  EXPECT_EQ(std::pair(a8.texels, a8.bytesPerTexel), std::pair(Texels::Color, 1U));
}

TEST(Images, WhatAnInfoPointsToIsCopied) {
  Host host(2);
  std::array formats{VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB};
  VkImageFormatListCreateInfo list{VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, nullptr, 2, formats.data()};
  VkImageViewUsageCreateInfo usage{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr, VK_IMAGE_USAGE_SAMPLED_BIT};
  VkImageCreateInfo info = imageInfo();
  info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  info.pNext = &list;
  VkImageViewCreateInfo srgb = viewInfo(VK_IMAGE_VIEW_TYPE_2D, {kColor, 0, 1, 0, 1}, formats[1]);
  srgb.pNext = &usage;
  const TextureId id = must(host.textures.create(info));
  const TextureId view = must(host.textures.createView(id, srgb));
  formats.fill(VK_FORMAT_R8_UNORM);
  list.viewFormatCount = 1;
  usage.usage = VK_IMAGE_USAGE_STORAGE_BIT;
  host.upload(id, noise(kEven));
  EXPECT_EQ(asTarget(host, view).scale(), Scale(2));
  EXPECT_TRUE(same(host.readback(view), noise(kEven)));
  srgb.format = VK_FORMAT_R32_UINT;
  expectMisuse({host.textures.createView(id, srgb).error()});
}

TEST(Images, ThoseThatVulkanWouldObjectToAreRefused) {
  Host host(2);
  const auto create = [&](auto change) {
    VkImageCreateInfo info = imageInfo();
    change(info);
    return host.textures.create(info).error();
  };
  const TextureId id = host.texture(kEven, {.layers = 6});
  const auto view = [&](const VkImageViewCreateInfo& info) { return host.textures.createView(id, info).error(); };
  const VkImageSwapchainCreateInfoKHR foreign{VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR};
  expectMisuse({create([](auto& info) { info.format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM; }),
                create([](auto& info) { info.format = VK_FORMAT_G8B8G8R8_422_UNORM; }),
                create([](auto& info) { info.flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT; }),
                create([](auto& info) { info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT; }),
                create([](auto& info) { info.extent.depth = 2; }),
                create([](auto& info) { info.samples = VK_SAMPLE_COUNT_64_BIT; }),
                create([](auto& info) { info.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT; }),
                create([&](auto& info) { info.pNext = &foreign; }),
                view(viewInfo(VK_IMAGE_VIEW_TYPE_2D, {kColor, 0, 1, 0, 2})),
                view(viewInfo(VK_IMAGE_VIEW_TYPE_3D, {kColor, 0, 1, 0, 1})),
                view(viewInfo(VK_IMAGE_VIEW_TYPE_CUBE, {kColor, 0, 1, 0, 6})),
                view(viewInfo(VK_IMAGE_VIEW_TYPE_2D, {kDepth.aspect, 0, 1, 0, 1})),
                view(viewInfo(VK_IMAGE_VIEW_TYPE_2D, {kColor, 0, 1, 0, 1}, VK_FORMAT_R8G8B8A8_SRGB))});
  host.finish();
}

TEST(Images, TransfersThatVulkanWouldObjectToAreRefused) {
  Host host(2);
  vulkan::Textures& textures = host.textures;
  vulkan::Recorder& recorder = host.recorder;
  const TextureId color = noisyTarget(host, kEven);
  const TextureId layers = host.texture(kEven, {.layers = 2});
  const TextureId integers = host.texture(kEven, {VK_FORMAT_R32_UINT});
  const TextureId depth = host.texture(kEven, {VK_FORMAT_D32_SFLOAT});
  const TextureId depthSamples =
      host.texture(kEven, {.format = VK_FORMAT_D32_SFLOAT, .samples = VK_SAMPLE_COUNT_4_BIT});
  const TextureId blocks = host.texture(kEven, {VK_FORMAT_BC1_RGBA_UNORM_BLOCK});
  const TextureId wide = host.texture(kEven, {VK_FORMAT_R32G32_UINT});
  const VkBuffer buffer = host.buffer(noise(kEven, 1, 8)).handle();
  const VkImageSubresourceLayers one = Part().layers();
  const VkImageSubresourceLayers two{kColor, 0, 0, 2};
  const auto blit = [&](TextureId from, VkImageSubresourceLayers a, TextureId to, VkImageSubresourceLayers b,
                        VkFilter filter) {
    return textures.blit(recorder, from, to, VkImageBlit{a, {{}, {8, 8, 1}}, b, {{4, 4, 0}, {12, 12, 1}}}, filter);
  };
  asTarget(host, wide);
  vulkan::Image sampled = textures.image(color);
  sampled.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  expectMisuse(
      {textures.copy(recorder, color, color, VkImageCopy{one, {}, one, {4, 4, 0}, {8, 8, 1}}),
       textures.copy(recorder, layers, host.texture(kEven, {.layers = 2}), VkImageCopy{two, {}, two, {}, {8, 8, 2}}),
       textures.copy(recorder, blocks, color, VkImageCopy{one, {}, one, {}, {8, 8, 1}}),
       textures.copy(recorder, blocks, wide, VkImageCopy{one, {2, 0, 0}, one, {}, {8, 8, 1}}),
       textures.copy(recorder, wide, blocks, VkImageCopy{one, {}, one, {}, {17, 1, 1}}),
       blit(color, one, color, one, VK_FILTER_NEAREST), blit(color, one, integers, one, VK_FILTER_NEAREST),
       blit(color, one, blocks, one, VK_FILTER_NEAREST), blit(color, one, layers, two, VK_FILTER_NEAREST),
       blit(depth, kDepth.layers(), color, one, VK_FILTER_NEAREST), blit(integers, one, wide, one, VK_FILTER_LINEAR),
       textures.resolve(recorder, depthSamples, depth,
                        VkImageResolve{kDepth.layers(), {}, kDepth.layers(), {}, {8, 8, 1}}),
       textures.upload(recorder, buffer, color, VkBufferImageCopy{2, 0, 0, one, {}, {8, 8, 1}}),
       textures.upload(recorder, buffer, blocks, VkBufferImageCopy{0, 0, 0, one, {}, {6, 8, 1}}),
       recorder.convert(textures.image(color), textures.image(wide)),
       recorder.readback(sampled, buffer, wholeOf(kEven))});
  EXPECT_TRUE(same(host.readback(color), noise(kEven)));
}

TEST(Images, ARateImageIsEnlargedToCoverTheTarget) {
  const Extent tile{16, 16};
  const Extent rates{4, 3};
  Host host(1, {.policy = kEverythingIsAPicture});
  const TextureId id = host.texture(rates);
  host.upload(id, noise(rates));
  EXPECT_EQ(must(host.textures.cover(host.recorder, id, {kEven})), host.textures.view(id));

  const Resolution target{kEven, kEven.scaled(1.3F)};
  const Resolution covering = vulkan::covering(target, rates);
  EXPECT_GE(covering.host.width * tile.width, target.host.width);
  EXPECT_GE(covering.host.height * tile.height, target.host.height);
  const VkImageView view = must(host.textures.cover(host.recorder, id, target));
  const TextureId window = host.texture(covering.host);
  auto output = must(vulkan::OutputFilter::create(host.context, {.format = VK_FORMAT_R8G8B8A8_UNORM}));
  host.enterRenderPass(asTarget(host, window), window);
  must(output.draw(host.recorder, {view, {covering.host}}, {{}, {covering.host.width, covering.host.height}},
                   vulkan::Filter::Nearest));
  EXPECT_TRUE(same(host.readback(window), enlarged(noise(rates), covering)));
  EXPECT_EQ(host.state(id).scale, Scale(1));
}

}  // namespace
}  // namespace renderscale::test
