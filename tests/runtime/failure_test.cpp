// Limits, failed allocations, a lost device and misuse.
#include <renderscale/vulkan/output_filter.hpp>

#include "faulty_loader.hpp"
#include "pictures.hpp"
#include "support/scaling/counting_allocator.hpp"

namespace renderscale::test {
namespace {

class Failures : public testing::Test {
protected:
  void TearDown() override { failFrom(INT64_MAX); }

  static void failFrom(int64_t call, int64_t failuresAfter = 0, VkResult failure = VK_ERROR_OUT_OF_DEVICE_MEMORY) {
    faults.calls = 0;
    faults.failAt = call;
    faults.failuresAfter = failuresAfter;
    faults.failure = failure;
  }
};

void expectPassAt(Host& host, Extent large, Scale scale, Cause cause) {
  const std::array ids{host.texture(large), host.texture(kEven)};
  host.upload(ids[0], noise(large));
  host.upload(ids[1], noise(kEven));
  must(host.textures.prepare(host.recorder, {std::array{Attachment{ids[1]}, Attachment{ids[0]}}}));
  for (const TextureId id : ids) {
    const Extent native = host.state(id).resolution.native;
    EXPECT_EQ(host.textures.image(id).resolution.host, native.scaled(scale));
    EXPECT_EQ(host.state(id).cause, cause);
    EXPECT_TRUE(same(host.readback(id), noise(native)));
  }
}

TEST_F(Failures, PastTheDevicesLimitTheWholePassDropsToOneLowerScale) {
  Host host(4, {.policy = PolicyOptions{.maxSide = UINT32_MAX}});
  expectPassAt(host, {host.context.policyOptions().maxSide / 2, 8}, 2, Cause::DeviceLimit);
}

TEST_F(Failures, WhenTheHostsAllocatorRefusesTheWholePassDropsToOneLowerScale) {
  CountingAllocator memory(synchronizedDevice());
  memory.largestImage = VkDeviceSize{256} * 256 * 4 * 6;
  {
    Host host(4, {.allocator = memory.functions()});
    expectPassAt(host, {256, 256}, 2, Cause::Memory);
  }
  EXPECT_EQ(memory.bytes, 0U);
}

TEST_F(Failures, OnceMemoryHasRunOutScalingLeavesRoomForNativeImages) {
  CountingAllocator memory(synchronizedDevice());
  Host host(16, {.allocator = memory.functions()});
  memory.capacity = memory.bytes + (99 << 20) + 1000;
  // Each takes 1 MiB at native scale, and 64 MiB are to stay free.
  for (const float scale : {5.F, 3.F, 1.F, 1.F, 1.F, 1.F}) {
    EXPECT_EQ(asTarget(host, host.texture({512, 512})).scale(), Scale(scale));
  }
  host.finish();
}

TEST_F(Failures, TheRoomForNativeImagesDoesNotStopAnImageFromShrinking) {
  for (const bool isLent : {false, true}) {
    CountingAllocator memory(synchronizedDevice());
    Host host(4, {.allocator = memory.functions()});
    const TextureId id = host.texture({256, 256});
    EXPECT_EQ(asTarget(host, id).scale(), Scale(4));
    memory.capacity = memory.bytes + (32 << 20);
    EXPECT_EQ(asTarget(host, host.texture({1024, 1024})).scale(), Scale(1));
    if (isLent) asTargetOfNativePass(host, id, true);
    must(host.textures.overrideScale(id, 3));
    EXPECT_EQ(asTarget(host, id).scale(), Scale(3));
    host.finish();
  }
}

/// Uses all that the library can allocate. After an error, memory is free again and the call is repeated.
void runEverything(const std::function<void()>& freeMemory) {
  const auto retry = [&](const auto& call) {
    try {
      return call();
    } catch (const LibraryError& error) {
      EXPECT_EQ(error.status.code, VK_ERROR_OUT_OF_DEVICE_MEMORY);
      freeMemory();
      return call();
    }
  };
  const auto host = retry([] { return std::make_unique<Host>(2, HostOptions{.loader = faultyLoader}); });
  vulkan::Textures& textures = host->textures;
  const Extent size{40, 36};
  const TextureId id = host->texture(size);
  const TextureId samples = host->texture(size, {.samples = VK_SAMPLE_COUNT_4_BIT});
  const TextureId resolved = host->texture(size);
  const TextureId parent = host->texture(size, {.layers = 2});
  retry([&] { host->upload(id, noise(size)); });
  const TextureId view = retry([&] { return host->view(id, {}); });
  retry([&] { must(textures.clear(host->recorder, samples, {{{1, 1, 1, 1}}})); });
  retry([&] { must(textures.prepare(host->recorder, {std::array{Attachment{view}, Attachment{samples}}})); });
  must(textures.overrideScale(resolved, 1));
  const VkImageResolve whole{Part().layers(), {}, Part().layers(), {}, {size.width, size.height, 1}};
  retry([&] { must(textures.resolve(host->recorder, samples, resolved, whole)); });
  EXPECT_TRUE(same(retry([&] { return host->readback(resolved); }),
                   toBytes(std::vector(size_t{size.width} * size.height, ~0U))));
  retry([&] { must(textures.copy(host->recorder, resolved, samples, std::bit_cast<VkImageCopy>(whole))); });
  retry([&] { must(textures.makeView(host->recorder, id, parent, 0, 1)); });

  const Report shader{.table = Table{.set = 0, .entries = 1}};
  const std::array shaders{&shader};
  const vulkan::TableSet set = retry([&] { return must(host->context.tableSet(shaders)); });
  const auto layout = host->device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set.layout});
  retry([&] { must(host->recorder.bindTables({layout.get()}, {.shaders = shaders}, {})); });

  auto output =
      retry([&] { return must(vulkan::OutputFilter::create(host->context, {.format = VK_FORMAT_R8G8B8A8_UNORM})); });
  host->enterRenderPass({size}, resolved);
  retry([&] {
    must(output.draw(host->recorder, {textures.view(view), host->state(view).resolution}, {{}, {1, 1}},
                     vulkan::Filter::Nearest));
  });
  EXPECT_TRUE(same(retry([&] { return host->readback(view, {}, Touch::Readback); }), noise(size)));
}

TEST_F(Failures, EveryAllocationCanFailInTurnWithNothingLostOrLeaked) {
  const int64_t objects = faults.liveObjects;
  failFrom(INT64_MAX);
  runEverything([] { FAIL(); });
  const int64_t calls = faults.calls;
  ASSERT_GT(calls, 50);
  for (int64_t call = 0; call < calls; ++call) {
    SCOPED_TRACE(call);
    // Alone, which lowers the scale; or with all that follow, which must end in an error.
    for (const int64_t failuresAfter : {int64_t{0}, INT64_MAX}) {
      failFrom(call, failuresAfter);
      runEverything([] { faults.failAt = INT64_MAX; });
      ASSERT_EQ(faults.liveObjects, objects);
    }
  }
}

TEST_F(Failures, ALostDeviceIsReportedAndNotRetried) {
  Host host(4, {.loader = faultyLoader});
  const Attachment target{host.texture(kEven)};
  failFrom(0, INT64_MAX, VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(host.textures.prepare(host.recorder, {{&target, 1}}).error().code, VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(faults.calls, 1);
}

TEST_F(Failures, OldImagesLastUntilTheirFrameHasFinishedAndNoLonger) {
  Host host(2, {.loader = faultyLoader});
  const TextureId id = noisyTarget(host, {1024, 1024});  // too large to share its memory
  host.finish();
  const int64_t objects = faults.liveObjects;
  bool called = false;
  host.context.retire([&] { called = true; });
  must(host.textures.setScale(3));
  asTarget(host, id);
  for (int frame = 0; frame < 2; ++frame) host.endFrame();
  EXPECT_EQ(faults.liveObjects, objects + 3) << "an image, its memory and its view";
  EXPECT_FALSE(called);
  host.endFrame();
  EXPECT_EQ(faults.liveObjects, objects);
  EXPECT_TRUE(called);
}

TEST_F(Failures, ABadTransferNeitherShrinksNorBansATexture) {
  Host host(0.5);
  vulkan::Textures& textures = host.textures;
  const TextureId small = noisyTarget(host, kEven);
  const TextureId native = host.texture(kEven);
  host.upload(native, noise(kEven));
  const VkImageCopy tooWide{Part().layers(), {}, Part().layers(), {}, {65, 1, 1}};
  const VkImageBlit empty{Part().layers(), {}, Part().layers(), {}};
  const VkBuffer buffer = host.buffer(noise(kEven)).handle();
  for (const vulkan::Status error :
       {textures.copy(host.recorder, small, native, tooWide),
        textures.blit(host.recorder, small, native, empty, VK_FILTER_NEAREST),
        textures.resolve(host.recorder, small, native, std::bit_cast<VkImageResolve>(tooWide)),
        textures.upload(host.recorder, VK_NULL_HANDLE, small, wholeOf(kEven)),
        textures.readback(host.recorder, small, buffer, wholeOf({65, 1}))}) {
    EXPECT_EQ(error.code, vulkan::kMisuse);
  }
  EXPECT_TRUE(same(host.readback(native), noise(kEven)));
  EXPECT_EQ(host.state(small).scale, Scale(0.5));
}

TEST_F(Failures, ATextureThatFailedToBecomeAViewStaysApartFromTheParent) {
  Host host(2, {.loader = faultyLoader});
  const TextureId id = noisyTarget(host, kEven);
  const TextureId parent = host.texture(kEven, {.layers = 2});
  failFrom(0, INT64_MAX, VK_ERROR_UNKNOWN);
  EXPECT_EQ(host.textures.makeView(host.recorder, id, parent).code, VK_ERROR_UNKNOWN);
  failFrom(INT64_MAX);
  must(host.textures.touch(host.recorder, parent, Touch::Readback));
  EXPECT_EQ(asTarget(host, id).scale(), Scale(2));
}

TEST_F(Failures, MisuseIsAnErrorThatChangesNothing) {
  Host host(2);
  vulkan::Textures& textures = host.textures;
  vulkan::Recorder idle(host.context);
  const TextureId id = noisyTarget(host, kEven);
  const TextureId wide = host.texture(kEven, {VK_FORMAT_R16G16B16A16_SFLOAT});
  const TextureId gone = host.texture(kEven);
  must(textures.destroy(gone));
  const VkBuffer buffer = host.buffer(noise(kEven, 2)).handle();
  const VkImageCopy corner{Part().layers(), {}, Part().layers(), {}, {1, 1, 1}};
  VkBufferImageCopy shortRows = wholeOf(kEven);
  shortRows.bufferRowLength = 8;
  const Program& kernel =
      host.program({.compute = "layout(binding = 0, rgba8) uniform writeonly image2D target; void main() { "
                               "imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }",
                    .options = {.table = TableInPushConstants{32}}});
  const renderscale::Pass pass{.shaders = kernel.shaders(), .groups = {1, 65535}};
  const VkImageCreateInfo tooWide{.imageType = VK_IMAGE_TYPE_2D,
                                  .format = VK_FORMAT_R8_UNORM,
                                  .extent = {host.device.properties().limits.maxImageDimension2D + 1, 1, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT};
  VkImageCreateInfo tooDeep = tooWide;
  tooDeep.extent.width = 1;
  tooDeep.arrayLayers = host.device.properties().limits.maxImageArrayLayers + 1;
  const Decision doubled{.target = {kEven, kEven.scaled(2)}};

  const std::array errors{
      vulkan::Context::create({}).error(),
      host.context.advance(0, 1),
      textures.setScale(17),
      textures.destroy(gone),
      textures.create({}).error(),
      textures.create(tooWide).error(),
      textures.create(tooDeep).error(),
      textures.createView(id, {.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 1, 0, 1}}).error(),
      textures.makeView(host.recorder, id, host.texture(kOdd)),
      textures.prepare(host.recorder, {std::array{Attachment{gone}}}).error(),
      textures.upload(idle, buffer, id, wholeOf(kEven)),
      textures.upload(host.recorder, buffer, id, std::array{wholeOf(kEven), wholeOf({65, 1})}),
      textures.upload(host.recorder, buffer, id, wholeOf(kEven, {.layer = 1})),
      textures.upload(host.recorder, buffer, id, wholeOf(kEven, {.aspect = VK_IMAGE_ASPECT_DEPTH_BIT})),
      textures.upload(host.recorder, buffer, id, shortRows),
      textures.copy(host.recorder, id, wide, corner),
      textures.clear(host.recorder, host.texture(kEven, {VK_FORMAT_BC1_RGBA_UNORM_BLOCK}), {}),
      textures.resolve(host.recorder, id, id, std::bit_cast<VkImageResolve>(corner)),
      host.recorder.bindTables({}, pass, {}),
      host.recorder.bindTables(kernel.layout(), pass, {.textures = {{}}}),
      host.recorder.dispatch(kernel.layout(), pass, doubled, {1, 65535}),
      host.recorder.dispatchIndirect(kernel.layout(), pass, doubled, {buffer}, [] {})};
  for (const vulkan::Status& error : errors)
    EXPECT_EQ(error.code, vulkan::kMisuse) << "call " << &error - errors.data();
  EXPECT_TRUE(same(host.readback(id), noise(kEven)));
}

}  // namespace
}  // namespace renderscale::test
