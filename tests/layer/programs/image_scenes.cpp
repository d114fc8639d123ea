// Kinds of attachments, and transfers.
#include <algorithm>
#include <cstdio>
#include <future>
#include <numeric>

#include "layer/programs/stage.hpp"

namespace renderscale::test::plain {
namespace {

constexpr VkImageSubresourceLayers kFirstLayer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
constexpr VkAttachmentReference kFirst{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
constexpr VkAttachmentReference kSecond{1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
constexpr VkImageUsageFlags kSourceUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;

/// Vulkan 1.2: with a depth buffer, in a framebuffer that gets its images late.
void imageless(const Show& show) {
  VkPhysicalDeviceImagelessFramebufferFeatures features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES};
  Stage stage(show, {VK_API_VERSION_1_2, {.features = &features}});
  Gpu& gpu = stage.gpu;
  const std::array<VkImageUsageFlags, 2> usages{kTargetUsage, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
  const std::array images{gpu.image(show.size, usages[0]), gpu.image(show.size, usages[1], VK_FORMAT_D32_SFLOAT)};
  const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  Target target{
      images[0],
      gpu.renderPass({cleared(kColor, kReadOnly), cleared(images[1].format, depth.layout)},
                     {{.colorAttachmentCount = 1, .pColorAttachments = &kFirst, .pDepthStencilAttachment = &depth}})};
  std::array<VkFramebufferAttachmentImageInfo, 2> infos{};
  for (size_t i = 0; i < 2; ++i)
    infos[i] = {VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                nullptr,
                0,
                usages[i],
                show.size.width,
                show.size.height,
                1,
                1,
                &images[i].format};
  const VkFramebufferAttachmentsCreateInfo kinds{VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, nullptr, 2,
                                                 infos.data()};
  target.framebuffer = gpu.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, &kinds, VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT,
                                 target.pass, 2, nullptr, show.size.width, show.size.height, 1});
  VkPipeline tested = stage.fanPipeline(target.pass, [](PipelineState& state) {
    state.depth.depthTestEnable = state.depth.depthWriteEnable = VK_TRUE;
    state.depth.depthCompareOp = VK_COMPARE_OP_LESS;
  });
  gpu.write(stage.pictureSet, target);
  const std::array views{images[0].view, images[1].view};
  const VkRenderPassAttachmentBeginInfo given{VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr, 2,
                                              views.data()};
  stage.play([&](VkCommandBuffer commands) {
    inPass(
        commands, target,
        [&](VkCommandBuffer) {
          // A near wall over the top left quarter, which hides the fan there.
          const VkClearAttachment near{VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {0, 0}}};
          const VkClearRect quarter{{{}, {show.size.width / 2, show.size.height / 2}}, 0, 1};
          vkCmdClearAttachments(commands, 1, &near, 1, &quarter);
          stage.drawFan(commands, tested);
        },
        VK_SUBPASS_CONTENTS_INLINE, &given);
  });
}

/// The second subpass reads the first's transient attachment.
void subpasses(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Image first = gpu.image(show.size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                                               VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
  const VkAttachmentReference input{0, kReadOnly};
  VkAttachmentDescription passing = cleared(kColor, kReadOnly);
  passing.storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE;
  VkRenderPass pass =
      gpu.renderPass({passing, cleared(kColor, kReadOnly)}, {{.colorAttachmentCount = 1, .pColorAttachments = &kFirst},
                                                             {.inputAttachmentCount = 1,
                                                              .pInputAttachments = &input,
                                                              .colorAttachmentCount = 1,
                                                              .pColorAttachments = &kSecond}});
  const Target target{stage.picture.image(), pass, gpu.framebuffer(pass, {first, stage.picture.image()})};
  VkDescriptorSetLayout setLayout = gpu.setLayout({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT});
  VkPipelineLayout layout = gpu.layout({setLayout});
  VkDescriptorSet set = gpu.set(setLayout);
  gpu.write(set, first, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
  PipelineState second(gpu.shader(kScreenVert), gpu.shader(kSubpassFrag), layout, pass);
  second.info.subpass = 1;
  VkPipeline recolor = gpu.pipeline(second.info);
  VkPipeline fan = stage.fanPipeline(pass);
  stage.play([&](VkCommandBuffer commands) {
    inPass(commands, target, [&](VkCommandBuffer) {
      stage.drawFan(commands, fan);
      vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
      drawScreen(commands, recolor, layout, set);
    });
  });
}

/// The pass resolves, and in every other frame a command does so again.
void multisampling(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Image samples = gpu.image(show.size, kSourceUsage, kColor, VK_SAMPLE_COUNT_4_BIT);
  VkRenderPass pass =
      gpu.renderPass({cleared(kColor, kSource, VK_SAMPLE_COUNT_4_BIT), cleared(kColor, kReadOnly)},
                     {{.colorAttachmentCount = 1, .pColorAttachments = &kFirst, .pResolveAttachments = &kSecond}});
  const Target target{samples, pass, gpu.framebuffer(pass, {samples, stage.picture.image()})};
  VkPipeline fan = stage.fanPipeline(
      pass, [](PipelineState& state) { state.multisample.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT; });
  stage.play([&](VkCommandBuffer commands) {
    inPass(commands, target, [&](VkCommandBuffer) { stage.drawFan(commands, fan); });
    if (stage.frame % 2 == 0) return;
    const VkImageResolve all{kFirstLayer, {}, kFirstLayer, {}, {show.size.width, show.size.height, 1}};
    transition(commands, stage.picture, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    vkCmdResolveImage(commands, samples.handle, kSource, stage.picture.handle, kDestination, 1, &all);
    transition(commands, stage.picture, kDestination, kReadOnly);
  });
}

/// A copy swaps the halves of the fan, an upload adds a badge, and a blit turns it over into the window.
void transfers(const Show& show) {
  Stage stage(show);
  const auto [width, height] = show.size;
  const Target source = stage.gpu.target(stage.gpu.image(show.size, kSourceUsage), kSource);
  const Buffer badge = stage.gpu.buffer(width / 8 * height / 8);
  std::ranges::fill(badge.words, 0xff2080ff);
  const VkOffset3D middle{static_cast<int32_t>(width / 2)};
  const VkExtent3D half{width / 2, height, 1};
  const std::array halves{VkImageCopy{kFirstLayer, {}, kFirstLayer, middle, half},
                          VkImageCopy{kFirstLayer, middle, kFirstLayer, {}, half}};
  const VkBufferImageCopy upload{0, 0, 0, kFirstLayer, middle, {width / 8, height / 8, 1}};
  const VkOffset3D end{static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
  const VkImageBlit flip{kFirstLayer, {{}, end}, kFirstLayer, {{0, end.y, 0}, {end.x, 0, 1}}};
  while (!stage.isOver()) {
    const Target& window = stage.screen.acquire();
    stage.screen.submit(record(stage.frameCommands, [&](VkCommandBuffer commands) {
      stage.drawFanInto(commands, source);
      transition(commands, stage.picture, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
      vkCmdCopyImage(commands, source.handle, kSource, stage.picture.handle, kDestination, 2, halves.data());
      barrier(commands);
      vkCmdCopyBufferToImage(commands, badge.handle, stage.picture.handle, kDestination, 1, &upload);
      transition(commands, stage.picture, kDestination, kSource);
      transition(commands, window, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
      vkCmdBlitImage(commands, stage.picture.handle, kSource, window.handle, kDestination, 1, &flip, VK_FILTER_NEAREST);
      transition(commands, window, kDestination, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    }));
    stage.present({&stage.screen});
  }
}

/// Numbers are drawn and read back in each frame, and a screenshot is taken of one.
void readbacks(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Target data = gpu.target(gpu.image(show.size, kSourceUsage, VK_FORMAT_R32_UINT), kSource);
  VkPipeline numbers = gpu.pipeline(kScreenVert, kDataFrag, stage.layout, data.pass);
  const Buffer read = gpu.buffer(size_t{show.size.width} * show.size.height);
  const Buffer screenshot = gpu.buffer(read.words.size());
  const VkBufferImageCopy all{0, 0, 0, kFirstLayer, {}, {show.size.width, show.size.height, 1}};
  while (!stage.isOver()) {
    stage.showFrame([&](VkCommandBuffer commands) {
      inPass(commands, data, [&](VkCommandBuffer) { drawScreen(commands, numbers, stage.layout, VK_NULL_HANDLE); });
      vkCmdCopyImageToBuffer(commands, data.handle, kSource, read.handle, 1, &all);
      stage.drawFanInto(commands, stage.picture);
      if (stage.frame == 1) {
        transition(commands, stage.picture, kReadOnly, kSource);
        vkCmdCopyImageToBuffer(commands, stage.picture.handle, kSource, screenshot.handle, 1, &all);
        transition(commands, stage.picture, kSource, kReadOnly);
      }
      barrier(commands);
    });
    std::printf("exactly %u\n", std::accumulate(read.words.begin(), read.words.end(), 0U,
                                                [](uint32_t hash, uint32_t word) { return hash * 33 + word; }));
  }
  std::printf("about %u\n", std::accumulate(screenshot.words.begin(), screenshot.words.end(), 0U,
                                            [](uint32_t red, uint32_t texel) { return red + (texel & 0xff); }));
}

/// After two frames it wants 32 MiB more, as for a new level.
void loading(const Show& show) {
  Stage stage(show);
  while (!stage.isOver()) {
    if (stage.frame == 2) stage.gpu.buffer(size_t{8} << 20);
    stage.showFrame([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
  }
}

/// A megabyte of the first type, which on lavapipe suits everything.
VkDeviceMemory megabyte(Gpu& gpu) {
  return gpu.make(vkAllocateMemory, vkFreeMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 1 << 20});
}

/// At the start of that memory. It has no view, and the caller destroys it.
Image placeImage(const Gpu& gpu, VkDeviceMemory memory, VkExtent2D size, VkFormat format, uint32_t layers = 1) {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = kTargetUsage | kSourceUsage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  Image image{.size = size, .format = format};
  check(vkCreateImage(gpu.device, &info, nullptr, &image.handle));
  check(vkBindImageMemory(gpu.device, image.handle, memory, 0));
  return image;
}

/// A target's memory passes to an image of sevens. After 32 MiB more are allocated, it prints how many are wrong.
void aliasing(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  VkDeviceMemory memory = megabyte(gpu);
  const Image first = placeImage(gpu, memory, show.size, kColor);
  const Image sevens = placeImage(gpu, memory, show.size, VK_FORMAT_R32_UINT);
  for (const Image& image : {first, sevens})
    gpu.atEnd([&gpu, image] { vkDestroyImage(gpu.device, image.handle, nullptr); });
  const Target target = gpu.target(gpu.withView(first));
  const Buffer read = gpu.buffer(size_t{show.size.width} * show.size.height);
  const VkBufferImageCopy all{0, 0, 0, kFirstLayer, {}, {show.size.width, show.size.height, 1}};
  std::ranges::fill(read.words, 7);
  stage.showFrame([&](VkCommandBuffer commands) {
    stage.drawFanInto(commands, stage.picture);
    stage.drawFanInto(commands, target);
    barrier(commands);
    transition(commands, sevens, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    vkCmdCopyBufferToImage(commands, read.handle, sevens.handle, kDestination, 1, &all);
    transition(commands, sevens, kDestination, kSource);
  });
  gpu.buffer(size_t{8} << 20);
  stage.showFrame([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, sevens.handle, kSource, read.handle, 1, &all);
    barrier(commands);
  });
  std::printf("%td\n", std::ssize(read.words) - std::ranges::count(read.words, 7U));
}

/// One thread destroys a target that it has finished with, while another allocates 32 MiB.
void unloading(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Target target = gpu.target(gpu.withView(placeImage(gpu, megabyte(gpu), show.size, kColor)));
  stage.showFrame([&](VkCommandBuffer commands) {
    stage.drawFanInto(commands, stage.picture);
    stage.drawFanInto(commands, target);
  });
  std::future loaded = std::async(std::launch::async, [&] { gpu.buffer(size_t{8} << 20); });
  loaded.wait_for(std::chrono::milliseconds(150));
  vkDestroyImage(gpu.device, target.handle, nullptr);
  loaded.get();
}

/// An occlusion query in a pass with two views. It prints both results.
void multiview(const Show& show) {
  VkPhysicalDeviceMultiviewFeatures features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES};
  Stage stage(show, {VK_API_VERSION_1_1, {.features = &features}});
  Gpu& gpu = stage.gpu;
  Image eyes = placeImage(gpu, megabyte(gpu), show.size, kColor, 2);
  gpu.atEnd([&gpu, eyes] { vkDestroyImage(gpu.device, eyes.handle, nullptr); });
  eyes.view = gpu.make(vkCreateImageView, vkDestroyImageView,
                       {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        nullptr,
                        0,
                        eyes.handle,
                        VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                        kColor,
                        {},
                        {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2}});
  const uint32_t both = 0b11;
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 1, &both};
  const VkAttachmentDescription attachment = cleared(kColor, kFirst.layout);
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &kFirst};
  VkRenderPass pass = gpu.make(vkCreateRenderPass, vkDestroyRenderPass,
                               {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, &views, 0, 1, &attachment, 1, &subpass});
  const Target target{eyes, pass, gpu.framebuffer(pass, {eyes})};
  VkPipeline fan = stage.fanPipeline(pass);
  VkQueryPool pool = gpu.make(vkCreateQueryPool, vkDestroyQueryPool,
                              {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 2});
  stage.showFrame([&](VkCommandBuffer commands) {
    stage.drawFanInto(commands, stage.picture);
    vkCmdResetQueryPool(commands, pool, 0, 2);
    inPass(commands, target, [&](VkCommandBuffer) {
      vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
      stage.drawFan(commands, fan);
      vkCmdEndQuery(commands, pool, 0);
    });
  });
  std::array<uint32_t, 2> passed{};
  check(vkGetQueryPoolResults(gpu.device, pool, 0, 2, sizeof passed, passed.data(), 4, VK_QUERY_RESULT_WAIT_BIT));
  std::printf("about %u\nabout %u\n", passed[0], passed[1]);
}

/// A texture of the window's size, whose first level is black and whose second is white, fills the window.
void levels(const Show& show) {
  Stage stage(show);
  Gpu& gpu = stage.gpu;
  const Image texture = gpu.image(show.size, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, kColor,
                                  VK_SAMPLE_COUNT_1_BIT, 2);
  gpu.sampler =
      gpu.make(vkCreateSampler, vkDestroySampler, {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = 1});
  gpu.write(stage.pictureSet, texture);
  stage.mirror = gpu.pipeline(kScreenVert, kStretchFrag, stage.layout, stage.screen.targets[0].pass);
  stage.play([&](VkCommandBuffer commands) {
    transition(commands, texture, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    for (const uint32_t level : {0U, 1U}) {
      const auto shade = static_cast<float>(level);
      const VkClearColorValue color{{shade, shade, shade, 1}};
      const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1};
      vkCmdClearColorImage(commands, texture.handle, kDestination, &color, 1, &range);
    }
    transition(commands, texture, kDestination, kReadOnly);
  });
}

}  // namespace

Scenes imageScenes() {
  return {{"imageless", imageless}, {"subpasses", subpasses}, {"multisampling", multisampling},
          {"transfers", transfers}, {"readbacks", readbacks}, {"loading", loading},
          {"levels", levels},       {"aliasing", aliasing},   {"unloading", unloading},
          {"multiview", multiview}};
}

}  // namespace renderscale::test::plain
