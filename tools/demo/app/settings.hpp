// What the command line and the controls choose.
#pragma once

#include <array>
#include <optional>

#include <renderscale/pacing.hpp>
#include <renderscale/vulkan/output_filter.hpp>

#include "host/emulator.hpp"

namespace renderscale::demo {

/// Fixed at the start.
struct GameOptions {
  Extent size{640, 360};
  uint32_t cubes = 40;
  Shaders shaders = Shaders::Patched;
  std::string rules{};  ///< the path of a rule file, or empty
};

inline constexpr float kMaxLoad = 100;

/// Any of these may change between two frames.
struct Settings {
  float scale = 2;
  bool split = false;
  vulkan::Filter filter = vulkan::Filter::Area;
  float sharpness = 0.5;
  bool linearLight = false;
  bool wholeFit = false;
  float load = 0;  ///< milliseconds of added GPU work
  VkPresentModeKHR presentMode = VK_PRESENT_MODE_FIFO_KHR;
  PacingMode pacing = PacingMode::JustInTime;
};

template <class T>
struct Choice {
  T value;
  const char* name;
};

inline constexpr auto kFilters = std::to_array<Choice<vulkan::Filter>>({{vulkan::Filter::Area, "area"},
                                                                        {vulkan::Filter::Bilinear, "bilinear"},
                                                                        {vulkan::Filter::Nearest, "nearest"},
                                                                        {vulkan::Filter::Bicubic, "bicubic"},
                                                                        {vulkan::Filter::Sharp, "sharp"}});

inline constexpr auto kPresentModes =
    std::to_array<Choice<VkPresentModeKHR>>({{VK_PRESENT_MODE_FIFO_KHR, "fifo"},
                                             {VK_PRESENT_MODE_MAILBOX_KHR, "mailbox"},
                                             {VK_PRESENT_MODE_IMMEDIATE_KHR, "immediate"}});

inline constexpr auto kPacingModes =
    std::to_array<Choice<PacingMode>>({{PacingMode::Off, "off"},
                                       {PacingMode::FramesInFlight, "frames_in_flight"},
                                       {PacingMode::WaitAtPresent, "wait_at_present"},
                                       {PacingMode::WaitBeforeInput, "wait_before_input"},
                                       {PacingMode::JustInTime, "just_in_time"},
                                       {PacingMode::Custom, "mip_readback"}});

}  // namespace renderscale::demo
