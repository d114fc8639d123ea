// Ways to record and submit.
#include <cstdio>
#include <thread>

#include "layer/programs/stage.hpp"

namespace renderscale::test::plain {
namespace {

/// Vulkan 1.0: straight into the window, with a static viewport, from buffers that are recorded once.
void reused(const Show& show) {
  Stage stage(show);
  const VkViewport viewport = viewportOf(show.size);
  const VkRect2D scissor{{}, {show.size.width * 3 / 4, show.size.height}};
  VkPipeline fixed = stage.fanPipeline(stage.screen.targets[0].pass, [&](PipelineState& state) {
    state.viewport.pViewports = &viewport;
    state.viewport.pScissors = &scissor;
    state.info.pDynamicState = nullptr;
  });
  std::vector<VkCommandBuffer> buffers;
  for (const Target& window : stage.screen.targets) {
    buffers.push_back(record(stage.gpu.commands(), [&](VkCommandBuffer commands) {
      inPass(commands, window, [&](VkCommandBuffer) { stage.drawFan(commands, fixed); });
    }));
  }
  while (!stage.isOver()) {
    stage.screen.acquire();
    stage.screen.submit(buffers[stage.screen.index]);
    stage.present({&stage.screen});
  }
}

/// Vulkan 1.1: threads record the secondary buffers of one pass, and the first of those is recorded only once.
void secondaries(const Show& show) {
  Stage stage(show, {VK_API_VERSION_1_1});
  std::array<VkCommandBuffer, 8> parts{};
  for (VkCommandBuffer& part : parts) part = stage.gpu.commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  const VkCommandBufferInheritanceInfo inheritance{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, nullptr,
                                                   stage.picture.pass};
  const auto recordPart = [&](uint32_t i) {
    record(
        parts[i],
        [&](VkCommandBuffer commands) {
          setViewport(commands, show.size);
          stage.drawFan(commands, stage.fan, i * kBlades / 8, kBlades / 8);
        },
        VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inheritance);
  };
  recordPart(0);
  stage.play([&](VkCommandBuffer commands) {
    std::vector<std::jthread> threads;
    for (uint32_t i = 1; i < parts.size(); ++i) threads.emplace_back(recordPart, i);
    threads.clear();
    inPass(
        commands, stage.picture, [&](VkCommandBuffer) { vkCmdExecuteCommands(commands, 8, parts.data()); },
        VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
  });
}

/// A chain of passes, each from a thread that also writes its set, recorded in no order and submitted together.
void threads(const Show& show) {
  Stage stage(show, {VK_API_VERSION_1_1});
  Gpu& gpu = stage.gpu;
  constexpr size_t kLinks = 6;
  VkPipeline mirror = gpu.pipeline(kScreenVert, kMirrorFrag, stage.layout, stage.picture.pass);
  std::array<Target, kLinks> targets;
  std::array<VkDescriptorSet, kLinks> sets{};
  std::array<VkCommandBuffer, kLinks> buffers{};
  for (size_t i = 0; i < kLinks; ++i) {
    targets[i] = i + 1 == kLinks ? stage.picture : gpu.target(gpu.image(show.size));
    sets[i] = gpu.set(stage.setLayout);
    buffers[i] = gpu.commands();
  }
  const auto recordLink = [&](size_t i) {
    if (i > 0) gpu.write(sets[i], targets[i - 1]);
    record(buffers[i], [&](VkCommandBuffer commands) {
      inPass(commands, targets[i], [&](VkCommandBuffer) {
        i == 0 ? stage.drawFan(commands) : drawScreen(commands, mirror, stage.layout, sets[i]);
      });
    });
  };
  stage.play([&](VkCommandBuffer) {
    std::vector<std::jthread> recorders;
    for (size_t i = kLinks; i-- > 0;) recorders.emplace_back(recordLink, i);
    recorders.clear();
    gpu.submit(buffers);
  });
}

/// Vulkan 1.3: a pass that one buffer suspends and the next resumes, with the newer barriers and submission.
void dynamicRendering(const Show& show) {
  VkPhysicalDeviceVulkan13Features features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  Stage stage(show, {VK_API_VERSION_1_3, {.features = &features}});
  const VkPipelineRenderingCreateInfo formats{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1, &kColor};
  VkPipeline fan = stage.fanPipeline(VK_NULL_HANDLE, [&](PipelineState& state) { state.info.pNext = &formats; });
  const auto change = [&](VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier2 image{
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        nullptr,
        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        VK_ACCESS_2_MEMORY_WRITE_BIT,
        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        from,
        to,
        0,
        0,
        stage.picture.handle,
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &image};
    vkCmdPipelineBarrier2(commands, &info);
  };
  constexpr VkImageLayout kDrawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  const auto drawHalf = [&](VkCommandBuffer commands, VkRenderingFlags flags, uint32_t firstBlade) {
    const VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = stage.picture.view,
                                          .imageLayout = kDrawn,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .clearValue = kBackground};
    const VkRenderingInfo info{VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, flags, {{}, show.size}, 1, 0, 1, &color};
    vkCmdBeginRendering(commands, &info);
    setViewport(commands, show.size);
    stage.drawFan(commands, fan, firstBlade, kBlades / 2);
    vkCmdEndRendering(commands);
  };
  std::array<VkCommandBufferSubmitInfo, 2> halves{};
  for (auto& half : halves) half = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, stage.gpu.commands()};
  stage.play([&](VkCommandBuffer) {
    record(halves[0].commandBuffer, [&](VkCommandBuffer commands) {
      change(commands, VK_IMAGE_LAYOUT_UNDEFINED, kDrawn);
      drawHalf(commands, VK_RENDERING_SUSPENDING_BIT, 0);
    });
    record(halves[1].commandBuffer, [&](VkCommandBuffer commands) {
      drawHalf(commands, VK_RENDERING_RESUMING_BIT, kBlades / 2);
      change(commands, kDrawn, kReadOnly);
    });
    const VkSubmitInfo2 info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 2, .pCommandBufferInfos = halves.data()};
    check(vkQueueSubmit2(stage.gpu.queues[0], 1, &info, VK_NULL_HANDLE));
  });
}

/// The window's pipeline is linked from four libraries.
void libraries(const Show& show) {
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  Stage stage(show,
              {VK_API_VERSION_1_1,
               {.device = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
                .features = &features}});
  Gpu& gpu = stage.gpu;
  std::array<VkPipeline, 4> parts{};
  for (uint32_t i = 0; i < parts.size(); ++i) {
    PipelineState state(gpu.shader(kScreenVert), gpu.shader(kMirrorFrag), stage.layout, stage.screen.targets[0].pass);
    VkGraphicsPipelineLibraryCreateInfoEXT part{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, nullptr,
                                                1U << i};
    const bool isFragment = part.flags == VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    state.info.pNext = &part;
    state.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    state.info.stageCount = isFragment || part.flags == VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    state.info.pStages = &state.stages[isFragment];
    parts[i] = gpu.pipeline(state.info);
  }
  const VkPipelineLibraryCreateInfoKHR all{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 4,
                                           parts.data()};
  stage.mirror = gpu.pipeline({.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                               .pNext = &all,
                               .layout = stage.layout,
                               .renderPass = stage.screen.targets[0].pass});
  stage.play([&](VkCommandBuffer commands) { stage.drawFanInto(commands, stage.picture); });
}

/// Occlusion results, on the CPU and copied by the GPU.
void queries(const Show& show) {
  Stage stage(show);
  VkQueryPool pool = stage.gpu.make(vkCreateQueryPool, vkDestroyQueryPool,
                                    {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 1});
  const Buffer copied = stage.gpu.buffer(1);
  while (!stage.isOver()) {
    stage.showFrame([&](VkCommandBuffer commands) {
      vkCmdResetQueryPool(commands, pool, 0, 1);
      inPass(commands, stage.picture, [&](VkCommandBuffer) {
        vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
        stage.drawFan(commands);
        vkCmdEndQuery(commands, pool, 0);
      });
      vkCmdCopyQueryPoolResults(commands, pool, 0, 1, copied.handle, 0, 4, VK_QUERY_RESULT_WAIT_BIT);
      barrier(commands);
    });
    uint32_t passed = 0;
    check(vkGetQueryPoolResults(stage.gpu.device, pool, 0, 1, 4, &passed, 4, VK_QUERY_RESULT_WAIT_BIT));
    std::printf("about %u\nabout %u\n", passed, copied.words[0]);
  }
}

}  // namespace

Scenes commandScenes() {
  return {{"reused", reused},       {"secondaries", secondaries},
          {"threads", threads},     {"dynamic_rendering", dynamicRendering},
          {"libraries", libraries}, {"queries", queries}};
}

}  // namespace renderscale::test::plain
