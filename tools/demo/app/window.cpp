#include "app/window.hpp"

#include <stdexcept>
#include <string>

#include <GLFW/glfw3.h>

namespace renderscale::demo {
namespace {

[[noreturn]] void failToOpen() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = std::string("can't open a window: ") + (cause != nullptr ? cause : "GLFW gives no cause");
  glfwTerminate();
  throw std::runtime_error(message + ". --headless needs none");
}

}  // namespace

Window::Window(Extent size) {
  if (glfwInit() == GLFW_FALSE) failToOpen();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "renderscale", nullptr, nullptr);
  if (window == nullptr) failToOpen();
  window_.reset(window, [](GLFWwindow*) { glfwTerminate(); });
}

WindowSupport Window::support() {
  uint32_t count = 0;
  const char** extensions = glfwGetRequiredInstanceExtensions(&count);
  return {{extensions, count}, glfwGetPhysicalDevicePresentationSupport};
}

Owned<VkSurfaceKHR> Window::createSurface(VkInstance instance) const {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  must(glfwCreateWindowSurface(instance, handle(), nullptr, &surface));
  return {surface, [instance](VkSurfaceKHR last) { vkDestroySurfaceKHR(instance, last, nullptr); }};
}

VkExtent2D Window::size() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle(), &width, &height);
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

double Window::refreshRate() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return mode != nullptr ? std::max(mode->refreshRate, 0) : 0;
}

bool Window::pollEvents() const {
  glfwPollEvents();
  return glfwWindowShouldClose(handle()) == GLFW_FALSE;
}

}  // namespace renderscale::demo
