#include "app/interactive.hpp"

#include <imgui.h>

#include "app/panels.hpp"

namespace renderscale::demo {
namespace {

constexpr float kRadiansPerPixel = 0.005F;
constexpr float kLowestPitch = -0.15F;  // above the floor
constexpr float kHighestPitch = 1.4F;

}  // namespace

Interactive::Interactive(const Window& window, const DeviceHandles& device, const GameOptions& options,
                         const Settings& settings)
    : window_(window),
      settings_(settings),
      session_(device, options, Window::refreshRate()),
      surface_(window.createSurface(device.device.instance)),
      swapchain_(must(vulkan::Swapchain::create(device.device, device.queue, surface_.get(), &session_.pacer(),
                                                swapchainOptions()))),
      screen_(session_.gpu(), swapchain_.info().format.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR),
      overlay_(window, session_.gpu(), screen_.renderPass()) {
  stylePanels();
}

vulkan::SwapchainOptions Interactive::swapchainOptions() const {
  return {.size = window_.size(), .presentMode = settings_.presentMode};
}

void Interactive::readInput() {
  const ImGuiIO& io = ImGui::GetIO();
  input_.time += io.DeltaTime;
  const bool held = io.MouseDownDuration[ImGuiMouseButton_Left] > 0;  // since an earlier frame
  if (!held || io.WantCaptureMouse) return;
  input_.yaw -= io.MouseDelta.x * kRadiansPerPixel;
  input_.pitch = std::clamp(input_.pitch + io.MouseDelta.y * kRadiansPerPixel, kLowestPitch, kHighestPitch);
}

bool Interactive::frame() {
  const FrameId id = session_.waitForFrame(settings_.pacing);
  const bool open = window_.pollEvents();
  overlay_.update([&] {
    readInput();
    showPanels(settings_, session_, swapchain_.info());
  });
  session_.record(settings_, input_);

  swapchain_.setOptions(swapchainOptions());
  const vulkan::SwapchainImage* image = must(swapchain_.acquire(id));
  if (image != nullptr) {
    const View& view = session_.view();
    const Extent size{image->size.width, image->size.height};
    screen_.draw(image->view, size, view.placeIn(size), view, [&] { overlay_.draw(); });
  }
  session_.gpu().submitFrame(image != nullptr ? image->rendered : VK_NULL_HANDLE);
  must(swapchain_.present(id));
  return open;
}

}  // namespace renderscale::demo
