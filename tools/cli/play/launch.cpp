#include "launch.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "control/settings.hpp"

namespace renderscale::cli {
namespace {

constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

bool namesALayer(const std::filesystem::path& manifest) {
  if (!is_regular_file(manifest)) return false;
  const std::string library = nlohmann::json::parse(std::ifstream(manifest)).at("layer").at("library_path");
  return exists(manifest.parent_path() / library);
}

/// The data folder with the layer that belongs to this tool, whether the two are installed or in their build folder.
std::string dataFolder() {
  const std::filesystem::path tools = std::filesystem::canonical("/proc/self/exe").parent_path();
  for (const char* way : {RENDERSCALE_TO_DATA, "../share"}) {
    const std::filesystem::path folder = (tools / way).lexically_normal();
    if (namesALayer(folder / RENDERSCALE_MANIFEST)) return folder;
  }
  throw std::runtime_error("the Vulkan layer is not built or installed beside " + tools.string());
}

/// Adds our data folder to XDG_DATA_DIRS, where Vulkan's loader looks for layers. VK_LAYER_PATH would not do, since
/// Steam's container drops it.
void showLayerToLoader() {
  const std::string ours = dataFolder();
  if (ours.find(':') != std::string::npos)
    throw std::runtime_error("Vulkan's loader can't search " + ours + ", which has a colon in its name");
  const char* given = std::getenv("XDG_DATA_DIRS");
  const std::string others = given && *given ? given : "/usr/local/share:/usr/share";
  if ((':' + others + ':').find(':' + ours + ':') == std::string::npos)
    setenv("XDG_DATA_DIRS", (ours + ':' + others).c_str(), 1);
}

bool hasGpu() {
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/dri", none))
    if (entry.path().filename().string().starts_with("renderD")) return true;
  return std::filesystem::exists("/dev/nvidiactl", none) || std::filesystem::exists("/dev/dxg", none);
}

void selectZink() {
  setenv("MESA_LOADER_DRIVER_OVERRIDE", "zink", 1);
  // Another vendor's OpenGL would otherwise come before Mesa's.
  setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
  constexpr const char* kMesaEgl = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
  if (access(kMesaEgl, R_OK) == 0) setenv("__EGL_VENDOR_LIBRARY_FILENAMES", kMesaEgl, 0);
  // Zink takes a Vulkan driver that runs on the CPU only when told to.
  if (!hasGpu()) setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);
}

}  // namespace

int launch(std::vector<std::string> command, const control::Request& settings, bool opengl) {
  showLayerToLoader();
  setenv("RENDERSCALE", "1", 1);
  for (const auto& [name, value] : settings)
    setenv(std::ranges::find(control::allSettings(), name, &control::Setting::name)->variable().c_str(), value.c_str(),
           1);
  if (opengl) selectZink();

  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  execvp(words[0], words.data());
  const int error = errno;
  control::say("error: can't run " + command[0] + ": " + std::strerror(error));
  return error == ENOENT ? kNotFound : kCannotExecute;
}

}  // namespace renderscale::cli
