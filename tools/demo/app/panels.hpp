// The controls, plots and texture list, in Dear ImGui.
#pragma once

#include <renderscale/vulkan/swapchain.hpp>

#include "app/session.hpp"

namespace renderscale::demo {

void stylePanels();
/// Once in each of Dear ImGui's frames.
void showPanels(Settings& settings, Session& session, const vulkan::SwapchainInfo& swapchain);

}  // namespace renderscale::demo
