#include "layer/programs/stage.hpp"

#include <cstdlib>
#include <stdexcept>

namespace renderscale::test::plain {
namespace {

constexpr VkFormat kWindowFormat = VK_FORMAT_B8G8R8A8_UNORM;

Needs forWindow(Needs needs, const Window& window) {
  needs.extensions.instance = {VK_KHR_SURFACE_EXTENSION_NAME, window.extension()};
  needs.extensions.device.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  return needs;
}

}  // namespace

Screen::Screen(Gpu& gpu, Window& window, VkExtent2D size)
    : gpu_(gpu), window_(window), surface_(window.createSurface(gpu.instance)), acquired_(gpu.semaphore()) {
  gpu.atEnd([&gpu, surface = surface_] { vkDestroySurfaceKHR(gpu.instance, surface, nullptr); });
  VkBool32 presents = VK_FALSE;
  check(vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical, 0, surface_, &presents));
  if (!presents) throw std::runtime_error("the first queue can't present");
  resize(size);
}

void Screen::resize(VkExtent2D size) {
  window_.resize(size);
  VkSurfaceCapabilitiesKHR surface;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical, surface_, &surface));
  swapchain_ = gpu_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                         {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                          .surface = surface_,
                          .minImageCount = surface.minImageCount,
                          .imageFormat = kWindowFormat,
                          .imageExtent = size,
                          .imageArrayLayers = 1,
                          .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                          .preTransform = surface.currentTransform,
                          .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                          .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                          .oldSwapchain = swapchain_});
  targets.clear();
  drawn_.clear();
  for (VkImage image : listOf<VkImage>(vkGetSwapchainImagesKHR, gpu_.device, swapchain_)) {
    targets.push_back(
        gpu_.target(gpu_.withView({image, VK_NULL_HANDLE, size, kWindowFormat}), VK_IMAGE_LAYOUT_PRESENT_SRC_KHR));
    drawn_.push_back(gpu_.semaphore());
  }
}

const Target& Screen::acquire() {
  check(vkAcquireNextImageKHR(gpu_.device, swapchain_, UINT64_MAX, acquired_, VK_NULL_HANDLE, &index));
  return targets[index];
}

Stage::Stage(const Show& show, Needs needs, std::shared_ptr<Window> window)
    : show_(show),
      window_(std::move(window)),
      gpu(forWindow(std::move(needs), *window_)),
      screen(gpu, *window_, show.size),
      picture(gpu.target(gpu.image(show.size, kTargetUsage | VK_IMAGE_USAGE_STORAGE_BIT |
                                                  VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT))),
      setLayout(gpu.setLayout({kSampled})),
      pictureSet(gpu.set(setLayout)),
      layout(gpu.layout({setLayout})),
      fan(fanPipeline(picture.pass)),
      mirror(gpu.pipeline(kScreenVert, kMirrorFrag, layout, screen.targets[0].pass)),
      frameCommands(gpu.commands()) {
  gpu.write(pictureSet, picture);
}

VkPipeline Stage::fanPipeline(VkRenderPass pass, const std::function<void(PipelineState&)>& change) {
  PipelineState state(gpu.shader(kFanVert), gpu.shader(kFanFrag), layout, pass);
  if (change) change(state);
  return gpu.pipeline(state.info);
}

void Stage::drawFan(VkCommandBuffer commands, VkPipeline pipeline, uint32_t firstBlade, uint32_t blades) const {
  const float turn = 0.07F * static_cast<float>(frame);  // so that a stale frame shows
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline ? pipeline : fan);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof turn, &turn);
  vkCmdDraw(commands, 3 * blades, 1, 3 * firstBlade, 0);
}

void Stage::drawFanInto(VkCommandBuffer commands, const Target& target) const {
  inPass(commands, target, [&](VkCommandBuffer) { drawFan(commands); });
}

void Stage::mirrorInto(VkCommandBuffer commands, const Target& window) const {
  inPass(commands, window, [&](VkCommandBuffer) { drawScreen(commands, mirror, layout, pictureSet); });
}

void Stage::showFrame(const Recorder& draw) {
  const Target& window = screen.acquire();
  screen.submit(record(
      frameCommands,
      [&](VkCommandBuffer commands) {
        draw(commands);
        mirrorInto(commands, window);
      },
      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT));
  present({&screen});
}

void Stage::present(const std::vector<Screen*>& screens) {
  std::vector<VkSemaphore> drawn;
  std::vector<VkSwapchainKHR> swapchains;
  std::vector<uint32_t> indices;
  for (const Screen* each : screens) {
    drawn.push_back(each->drawn_[each->index]);
    swapchains.push_back(each->swapchain_);
    indices.push_back(each->index);
  }
  const auto count = static_cast<uint32_t>(screens.size());
  const VkPresentInfoKHR info{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, count, drawn.data(), count, swapchains.data(), indices.data()};
  check(vkQueuePresentKHR(gpu.queues[0], &info));
  gpu.finish();
  if (show_.afterFrame && std::system(("FRAME=" + std::to_string(frame) + "; " + show_.afterFrame).c_str()) != 0)
    throw std::runtime_error("the command after a frame failed");
  ++frame;
}

}  // namespace renderscale::test::plain
