// The Vulkan half of a plain game. It uses nothing of renderscale.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace plain {

enum class Markers : uint8_t { None, Amd, Nvidia };

inline constexpr uint32_t kFramesInFlight = 3;

/// Frames count from 0. A frame's GPU work is a number of steps, each of which fills a buffer.
class Renderer {
public:
  Renderer(Markers markers, VkPresentModeKHR mode);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  [[nodiscard]] std::string deviceName() const { return properties_.deviceName; }

  /// With markers, this is where the driver may sleep. Call it just before reading input.
  void markInput(uint64_t frame, uint32_t frameRateLimit);
  /// waitFor() must have returned for the frame that lies kFramesInFlight before.
  void record(uint64_t frame, uint32_t steps);
  void submit(uint64_t frame);
  void present(uint64_t frame);
  void waitFor(uint64_t frame);
  /// It must have been submitted.
  [[nodiscard]] bool isFinished(uint64_t frame) const;
  /// For how many frames the driver reports a time of input and a later one of finishing. 0 without NVIDIA's markers.
  [[nodiscard]] uint32_t reportedFrames() const;

private:
  struct Slot {
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkSemaphore acquired = VK_NULL_HANDLE;
    VkSemaphore rendered = VK_NULL_HANDLE;
    VkFence finished = VK_NULL_HANDLE;
    uint32_t image = 0;
  };

  void createInstance();
  void createDevice();
  void createSwapchain(VkPresentModeKHR presentMode);
  void createBuffer();
  [[nodiscard]] Slot createSlot() const;
  [[nodiscard]] VkSemaphore createSemaphore(VkSemaphoreType type) const;
  void markPresent(uint64_t frame);

  Markers markers_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  VkSemaphore wakeUp_ = VK_NULL_HANDLE;
  std::array<Slot, kFramesInFlight> slots_{};
};

}  // namespace plain
