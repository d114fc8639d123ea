// Holds all the parts that scale one device. Scaler's public functions take Gpu::mutex themselves.
#pragma once

#include "layer/control/link.hpp"
#include "layer/replay/replayer.hpp"
#include "layer/replay/submissions.hpp"
#include "layer/replay/windows.hpp"

namespace renderscale::layer {

class Scaler {
public:
  Scaler(const vulkan::Device& handles, const InstanceFunctions& instanceVk, const DeviceFunctions& vk,
         vulkan::Context&& context)
      : gpu(handles, instanceVk, vk, std::move(context)) {}

  void apply(const control::Settings& settings);
  void describe(control::DeviceStatus& status);
  /// Without a window, each submission counts as a frame.
  [[nodiscard]] bool hasWindows() const { return hasWindows_; }

  /// `family` is that of the queue which the program named.
  VkResult submit(VkQueue queue, uint32_t family, std::span<const VkSubmitInfo> batches, VkFence fence);
  VkResult submit(VkQueue queue, uint32_t family, std::span<const VkSubmitInfo2> batches, VkFence fence);
  /// Ends the frame, and submits the commands that filter twins into the swapchains' real images. If there are any,
  /// they take over the present's wait semaphores, and `info` is changed to wait for those commands instead.
  VkResult preparePresent(VkQueue queue, VkPresentInfoKHR& info);
  VkResult createSwapchain(VkSwapchainCreateInfoKHR info, const VkAllocationCallbacks* allocator, VkSwapchainKHR* out);
  void destroySwapchain(VkSwapchainKHR handle, const VkAllocationCallbacks* allocator);

  void destroyImage(VkImage handle, const VkAllocationCallbacks* allocator);
  VkResult allocateMemory(const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                          VkDeviceMemory* out);
  void freeMemory(VkDeviceMemory handle, const VkAllocationCallbacks* allocator);

  Gpu gpu;
  Objects objects{gpu};
  /// Each of the program's calls on the queue holds this lock shared. giveBackMemory() holds it exclusively, since it
  /// submits from inside vkAllocateMemory, while another thread may want the queue.
  std::shared_timed_mutex queueMutex;

private:
  void endFrame();
  /// Lowers the memory budget by `wanted`, converts images back to native, and waits until their twins are freed.
  /// Returns false if that can't be done just now.
  bool giveBackMemory(VkDeviceSize wanted);
  template <class Batch, class Submit>
  VkResult replayAndSubmit(VkQueue queue, uint32_t family, std::span<const Batch> batches, VkFence fence,
                           Submit function);

  Submissions submissions_{gpu};
  Converter converter_{objects};
  Fit fit_{gpu.policy};
  Replayer replayer_{objects, converter_, fit_};
  Windows windows_{objects, converter_};
  VkQueue queue_ = VK_NULL_HANDLE;  ///< null until the program has submitted
  std::atomic<bool> hasWindows_ = false;

  // Submits and presents use these after releasing Gpu::mutex. That is safe, since only one thread at a time may use
  // the queue.
  Arena scratch_;
  VkSemaphore filtered_ = VK_NULL_HANDLE;
};

}  // namespace renderscale::layer
