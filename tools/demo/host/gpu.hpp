// Plain Vulkan that the rest of the demo shares. Failures throw std::runtime_error.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <unordered_map>

#include <renderscale/vulkan/presenter.hpp>
#include <renderscale/vulkan/recorder.hpp>

namespace renderscale::demo {

/// A device of Vulkan 1.3 with dynamic rendering, large points and precise occlusion queries, and its one queue.
struct DeviceHandles {
  vulkan::Device device;
  vulkan::PresentQueue queue;
  uint32_t queueFamily = 0;
};

void must(VkResult result);
void must(vulkan::Status status);

template <class T>
T must(vulkan::Expected<T> expected) {
  must(expected.error());
  return *std::move(expected);
}

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct MappedBuffer {
  Owned<VkBuffer> handle;
  std::span<std::byte> bytes;
};

/// Later commands, and the CPU, wait for all earlier ones and see what they wrote.
void fullBarrier(VkCommandBuffer commands);

VkImageCreateInfo imageInfo(Extent size, VkFormat format, VkImageUsageFlags usage, uint32_t levels = 1);
VkBufferImageCopy wholeLevel(Extent size, uint32_t level = 0);

class Gpu {
public:
  /// The most frames that the GPU can be behind, if no pacer holds them back.
  static constexpr uint32_t kQueueLength = 4;

  explicit Gpu(DeviceHandles handles);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  [[nodiscard]] const DeviceHandles& handles() const { return handles_; }
  [[nodiscard]] VkDevice device() const { return handles_.device.handle; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] vulkan::Context& context() { return context_; }
  [[nodiscard]] vulkan::Recorder& recorder() { return recorder_; }
  [[nodiscard]] VkCommandBuffer commands() const { return recorder_.commands(); }
  /// All the device memory that the library and the demo's buffers hold.
  [[nodiscard]] uint64_t allocatedBytes() const;

  /// Waits until the queue has room for a frame.
  void waitForRoom() const;
  void beginFrame();
  void submitFrame(VkSemaphore signal = VK_NULL_HANDLE);
  /// Between frames: records, submits and waits.
  void runNow(const std::function<void()>& record);
  void waitIdle() const;

  /// For the frame that is being recorded, until it has finished.
  VkDescriptorSet allocateSet(VkDescriptorSetLayout layout);
  MappedBuffer createBuffer(size_t size, VkBufferUsageFlags usage);

  template <class Handle>
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Owned<Handle> own(Handle handle, Destroy<Handle> destroy) const {
    return {handle, [on = device(), destroy](Handle last) { destroy(on, last, nullptr); }};
  }

  template <class Info, class Handle>
  Owned<Handle> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                       Destroy<Handle> destroy, const std::type_identity_t<Info>& info) const {
    Handle handle = VK_NULL_HANDLE;
    must(make(device(), &info, nullptr, &handle));
    return own(handle, destroy);
  }

private:
  struct Batch {
    Owned<VkCommandPool> pool;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkDescriptorPool> descriptors;
    Owned<VkFence> finished;
  };
  struct Memory {
    Owned<VkDeviceMemory> handle;
    uint64_t bytes = 0;
  };

  [[nodiscard]] Batch createBatch() const;
  void begin(const Batch& batch);
  void submit(const Batch& batch, VkSemaphore signal) const;
  void waitFor(const Batch& batch) const;
  vulkan::Allocator allocator();
  VkResult allocate(const VkMemoryRequirements& needs, bool mapped, vulkan::Allocation& allocation);
  VkResult bindBuffer(VkBuffer buffer, bool mapped, vulkan::Allocation& allocation);

  DeviceHandles handles_;
  VkPhysicalDeviceProperties properties_{};
  std::unordered_map<uint64_t, Memory> memory_;
  uint64_t lastAllocation_ = 0;
  vulkan::Context context_;
  vulkan::Recorder recorder_{context_};
  std::array<Batch, kQueueLength> frames_;
  Batch immediate_;
  uint64_t submittedFrames_ = 0;
};

}  // namespace renderscale::demo
