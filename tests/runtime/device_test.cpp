// What depends on the device's extensions and limits: memory, conditional rendering, queries and names.
#include <gmock/gmock.h>

#include <map>

#include "pictures.hpp"

namespace renderscale::test {
namespace {

/// What the loader below has seen, and what it makes up.
struct Driver {
  int64_t allocations = 0;
  std::optional<VkDeviceSize> freeBytes;  ///< none hides VK_EXT_memory_budget
  std::map<uint64_t, std::string> names;
} driver;

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                                        VkDeviceMemory* memory) {
  ++driver.allocations;
  return vkAllocateMemory(device, info, nullptr, memory);
}

VKAPI_ATTR void VKAPI_CALL release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks*) {
  --driver.allocations;
  vkFreeMemory(device, memory, nullptr);
}

VKAPI_ATTR VkResult VKAPI_CALL listExtensions(VkPhysicalDevice, const char*, uint32_t* count,
                                              VkExtensionProperties* list) {
  *count = driver.freeBytes ? 1 : 0;
  if (list != nullptr && driver.freeBytes) *list = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL describeMemory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties2* memory) {
  auto& budget = *static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(memory->pNext);
  std::ranges::fill(budget.heapUsage, 1 << 30);
  std::ranges::fill(budget.heapBudget, (1 << 30) + *driver.freeBytes);
}

VKAPI_ATTR VkResult VKAPI_CALL setName(VkDevice, const VkDebugUtilsObjectNameInfoEXT* info) {
  driver.names[info->objectHandle] = info->pObjectName;
  return VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL deviceFunction(VkDevice device, const char* name) {
  if (name == std::string_view("vkAllocateMemory")) return reinterpret_cast<PFN_vkVoidFunction>(allocate);
  if (name == std::string_view("vkFreeMemory")) return reinterpret_cast<PFN_vkVoidFunction>(release);
  return vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL loader(VkInstance instance, const char* name) {
  const std::map<std::string_view, PFN_vkVoidFunction> hooks{
      {"vkGetDeviceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(deviceFunction)},
      {"vkEnumerateDeviceExtensionProperties", reinterpret_cast<PFN_vkVoidFunction>(listExtensions)},
      {"vkGetPhysicalDeviceMemoryProperties2", reinterpret_cast<PFN_vkVoidFunction>(describeMemory)},
      {"vkSetDebugUtilsObjectNameEXT", reinterpret_cast<PFN_vkVoidFunction>(setName)}};
  return hooks.contains(name) ? hooks.at(name) : vkGetInstanceProcAddr(instance, name);
}

TEST(Memory, ThousandsOfImagesShareAFewAllocationsAndNoBytes) {
  Host host(1, {.loader = loader});
  const int64_t before = driver.allocations;
  const auto sizeOf = [](size_t i) { return Extent{8 + static_cast<uint32_t>(i % 7) * 9, 8}; };
  std::vector<TextureId> ids(4200);
  const auto make = [&](size_t i, size_t size) {
    ids[i] = host.texture(sizeOf(size));
    if (i % 50 > 1) return void(asTarget(host, ids[i]));
    host.upload(ids[i], noise(sizeOf(size), static_cast<uint32_t>(i)));
  };
  for (size_t i = 0; i < ids.size(); ++i) {
    make(i, i);
    if (i % 100 == 0) host.finish();
  }
  for (size_t i = 0; i < ids.size(); i += 25) must(host.textures.destroy(ids[i]));
  host.finish();
  for (size_t i = 0; i < ids.size(); i += 25) make(i, i + 3);
  EXPECT_LT(driver.allocations - before, 32);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i % 50 <= 1) {
      ASSERT_TRUE(same(host.readback(ids[i]), noise(host.state(ids[i]).resolution.native, static_cast<uint32_t>(i))));
    }
  }
  for (const TextureId id : ids) must(host.textures.destroy(id));
  host.finish();
  EXPECT_EQ(driver.allocations, before);
}

TEST(Memory, TheBudgetIsHalfOfWhatIsFree) {
  const Host host(1, {.loader = loader});
  driver.freeBytes = 300 << 20;
  EXPECT_EQ(host.context.policyOptions().memoryBudget, 150U << 20);
  driver.freeBytes.reset();
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(host.device.physical(), &memory);
  const bool isDiscrete = host.device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  EXPECT_EQ(host.context.policyOptions().memoryBudget, memory.memoryHeaps[0].size / (isDiscrete ? 2 : 4));
}

TEST(Names, FollowATextureThroughItsImages) {
  Host host(2, {.loader = loader});
  const auto nameOf = [](auto handle) { return driver.names[std::bit_cast<uint64_t>(handle)]; };
  const TextureId id = noisyTarget(host, kEven);
  EXPECT_THAT(nameOf(host.textures.image(id).handle), testing::HasSubstr("64x48 at 128x96"));
  must(host.textures.setName(id, "shadow map"));
  rescale(host, id, 3);
  for (const std::string& name : {nameOf(host.textures.image(id).handle), nameOf(host.textures.view(id))})
    EXPECT_THAT(name, testing::MatchesRegex("shadow map .*64x48 at 192x144.*"));
  EXPECT_THAT(driver.names, testing::Contains(testing::Pair(testing::_, "renderscale resample")));
  host.finish();
}

TEST(Formats, ThoseOfMaintenance5AreScaled) {
  // By name and number, since older headers lack them.
  constexpr const char* kExtension = "VK_KHR_maintenance5";
  struct {
    int32_t type = 1000470000;
    void* next = nullptr;
    VkBool32 maintenance5 = VK_FALSE;
  } features;
  uint32_t count = 1000;
  std::vector<VkExtensionProperties> offered(count);
  check(vkEnumerateDeviceExtensionProperties(synchronizedDevice().physical(), nullptr, &count, offered.data()));
  if (std::ranges::count(offered, std::string_view(kExtension), &VkExtensionProperties::extensionName) == 0)
    GTEST_SKIP();
  Device device(Validation::Synchronization, {{}, {kExtension}, &features});
  Host host(1.5, {.device = &device});
  for (const auto& [format, bytes] : {std::pair(1000470000, 2U), std::pair(1000470001, 1U)}) {
    const TextureId id = host.texture(kOdd, {static_cast<VkFormat>(format)});
    host.upload(id, noise(kOdd, 1, bytes));
    EXPECT_EQ(asTarget(host, id).host, kOdd.scaled(1.5));
    EXPECT_TRUE(same(host.readback(id, {.texelBytes = bytes}), noise(kOdd, 1, bytes)));
  }
}

Device& conditionalDevice() {
  static VkPhysicalDeviceConditionalRenderingFeaturesEXT features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};
  static auto* const device =
      new Device(Validation::Synchronization, {{}, {VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME}, &features});
  return *device;
}

TEST(ConditionalRendering, SkipsNoPartOfATransfer) {
  Host host(1.5, {.policy = kEverythingIsAPicture, .device = &conditionalDevice()});
  Device& device = host.device;
  const auto condition =
      device.create(vkCreateBuffer, vkDestroyBuffer,
                    {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                     .size = 4,
                     .usage = VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), condition.get(), &needs);
  const auto memory = device.allocate(needs, 0);
  check(vkBindBufferMemory(device.handle(), condition.get(), memory.get(), 0));
  vkCmdFillBuffer(host.commands(), condition.get(), 0, 4, 0);
  barrier(host.commands());
  const VkConditionalRenderingBeginInfoEXT never{VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, nullptr,
                                                 condition.get()};
  reinterpret_cast<PFN_vkCmdBeginConditionalRenderingEXT>(
      vkGetDeviceProcAddr(device.handle(), "vkCmdBeginConditionalRenderingEXT"))(host.commands(), &never);

  const Extent tall{40, 300};  // more rows, and then more columns, than one step takes
  const Extent wide{720, 9};
  const TextureId color = noisyTarget(host, tall);
  const TextureId large = host.texture(wide, {VK_FORMAT_R32G32B32A32_UINT});
  const TextureId bytes = host.texture({4 * tall.width, tall.height}, {VK_FORMAT_R8_UNORM});
  const TextureId depth = host.texture(tall, {VK_FORMAT_D32_SFLOAT});
  asTarget(host, large);
  host.upload(large, noise(wide, 1, 16));
  VkImageCopy region{Part().layers(), {}, Part().layers(), {}, {tall.width, tall.height, 1}};
  must(host.textures.copy(host.recorder, color, bytes, region));
  region.dstSubresource = kDepth.layers();
  EXPECT_THAT(host.textures.copy(host.recorder, color, depth, region).message, testing::HasSubstr("conditional"));
  reinterpret_cast<PFN_vkCmdEndConditionalRenderingEXT>(
      vkGetDeviceProcAddr(device.handle(), "vkCmdEndConditionalRenderingEXT"))(host.commands());

  EXPECT_TRUE(same(host.hostTexels(color), enlarged(noise(tall), host.state(color).resolution)));
  EXPECT_TRUE(same(host.readback(large, {.texelBytes = 16}), noise(wide, 1, 16)));
  EXPECT_TRUE(same(host.readback(bytes, {.texelBytes = 1}), noise(tall)));
}

TEST(ConditionalRendering, AHostThatEndsItGetsEveryTransfer) {
  Host host(2, {.device = &conditionalDevice(), .transfersAreUnconditional = true});
  const TextureId color = host.texture(kEven, {VK_FORMAT_R32_SFLOAT});
  const TextureId depth = host.texture(kEven, {VK_FORMAT_D32_SFLOAT});
  host.upload(color, depthNoise(kEven));
  must(host.textures.copy(host.recorder, color, depth,
                          VkImageCopy{Part().layers(), {}, kDepth.layers(), {}, {kEven.width, kEven.height, 1}}));
  EXPECT_TRUE(same(host.readback(depth, kDepth), depthNoise(kEven)));
}

TEST(Queries, ResultsCopiedOnTheGpuCountNativeSamples) {
  for (const Scale scale : {Scale(1), Scale(3), Scale(1.5, 2)}) {
    Host host(scale);
    const TextureId target = host.texture(kEven);
    const Program& fill = host.program({painting("vec4(1)")});
    const std::array<VkExtent2D, 3> areas{{{10, 6}, {0, 0}, {62, 44}}};
    const auto pool = host.device.create(
        vkCreateQueryPool, vkDestroyQueryPool,
        {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 4});
    vkCmdResetQueryPool(host.commands(), pool.get(), 0, 4);
    const Resolution resolution = host.draw(fill, {target});
    for (uint32_t query = 0; query < areas.size(); ++query) {
      vkCmdBeginQuery(host.commands(), pool.get(), query, VK_QUERY_CONTROL_PRECISE_BIT);
      host.draw(fill, {.color = target, .scissor = VkRect2D{{2, 4}, areas[query]}, .vertices = query == 1 ? 0U : 3U});
      vkCmdEndQuery(host.commands(), pool.get(), query);
    }
    host.finish();
    const Buffer& narrow = host.buffer(toBytes(std::vector(7, 9U)));
    const Buffer& wide = host.buffer(toBytes(std::vector<uint64_t>(8, 9)));
    must(host.recorder.copyOcclusionResults(resolution,
                                            {pool.get(), 0, 3, {narrow.handle(), 4}, 8, VK_QUERY_RESULT_WAIT_BIT}));
    must(host.recorder.copyOcclusionResults(
        resolution,
        {pool.get(), 0, 4, {wide.handle()}, 16, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT}));
    host.finish();
    EXPECT_THAT(fromBytes<uint32_t>(narrow.read()), testing::ElementsAre(9, 60, 9, 0, 9, 62 * 44, 9));
    EXPECT_THAT(fromBytes<uint64_t>(wide.read()), testing::ElementsAre(60, 1, 0, 1, 62 * 44, 1, 9, 0));
  }
}

}  // namespace
}  // namespace renderscale::test
