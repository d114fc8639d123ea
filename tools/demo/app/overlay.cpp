#include "app/overlay.hpp"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_vulkan.h>
#include <imgui.h>

namespace renderscale::demo {

Overlay::Overlay(const Window& window, Gpu& gpu, VkRenderPass renderPass) : gpu_(gpu) {
  const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
  descriptors_ = gpu.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                            {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &font});
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForVulkan(window.handle(), /*install_callbacks=*/true);
  const DeviceHandles& handles = gpu.handles();
  ImGui_ImplVulkan_InitInfo info{.Instance = handles.device.instance,
                                 .PhysicalDevice = handles.device.physical,
                                 .Device = gpu.device(),
                                 .QueueFamily = handles.queueFamily,
                                 .Queue = handles.queue.handle,
                                 .DescriptorPool = descriptors_.get(),
                                 .MinImageCount = 2,
                                 .ImageCount = Gpu::kQueueLength,  // its vertex buffers, which it takes in turn
                                 .CheckVkResultFn = must};
  ImGui_ImplVulkan_Init(&info, renderPass);
  gpu.runNow([&] { ImGui_ImplVulkan_CreateFontsTexture(gpu.commands()); });
  ImGui_ImplVulkan_DestroyFontUploadObjects();
}

Overlay::~Overlay() {
  gpu_.waitIdle();
  ImGui_ImplVulkan_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Overlay::update(const std::function<void()>& widgets) {
  ImGui_ImplVulkan_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  widgets();
  ImGui::Render();
}

void Overlay::draw() { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), gpu_.commands()); }

}  // namespace renderscale::demo
