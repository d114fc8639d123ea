// The names of formats in rule files. They are Vulkan's, whatever API the emulator uses, so that one file serves all
// emulators.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace renderscale::rules {

/// The number of the VkFormat of Vulkan 1.0 with this name, which may leave out "VK_FORMAT_".
std::optional<uint32_t> formatNamed(std::string_view name);

}  // namespace renderscale::rules
