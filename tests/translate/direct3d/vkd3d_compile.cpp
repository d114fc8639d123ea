// vkd3d_compile FILE...: compiles each X.vert.hlsl, X.frag.hlsl or X.comp.hlsl with the HLSL compiler in Wine's
// wined3d.dll, to Direct3D's bytecode in FILE.dxbc, and that to FILE.spv. Messages go to FILE.log.
// .ci/direct3d builds it for Windows. The structs are those of vkd3d-shader's interface, for which Wine has no header.
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct Code {
  const char* data = nullptr;
  size_t size = 0;
};

struct CompileInfo {
  uint32_t type = 0;
  const void* next = nullptr;
  Code source;
  uint32_t sourceType = 0;
  uint32_t targetType = 0;
  const void* options = nullptr;
  uint32_t optionCount = 0;
  uint32_t logLevel = 1;  // errors
  const char* name = nullptr;
};
constexpr uint32_t kFromBytecode = 1;
constexpr uint32_t kFromHlsl = 2;
constexpr uint32_t kToSpirv = 1;
constexpr uint32_t kToBytecode = 5;

struct HlslInfo {
  uint32_t type = 6;
  const void* next = nullptr;
  const char* entryPoint = "main";
  Code secondary{};
  const char* profile = nullptr;
};

struct ResourceBinding {
  uint32_t kind, space, index, visibility, flags, set, binding, count;
};

struct InterfaceInfo {
  uint32_t type = 1;
  const void* next = nullptr;
  const ResourceBinding* bindings = nullptr;
  uint32_t bindingCount = 0;
  Code unusedLists[3]{};
};

/// t0 becomes binding 0, u0 binding 16, b0 binding 32 and s0 binding 48.
std::vector<ResourceBinding> bindings() {
  constexpr uint32_t kBufferOrImage = 3;
  std::vector<ResourceBinding> all;
  for (uint32_t binding = 0; binding < 64; ++binding)
    all.push_back({binding / 16, 0, binding % 16, 0, kBufferOrImage, 0, binding, 1});
  return all;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int vkd3d_shader_compile(const CompileInfo* info, Code* result, char** messages);

int main(int argc, char** argv) {
  const std::vector<ResourceBinding> allBindings = bindings();
  for (const std::string& path : std::vector<std::string>(argv + 1, argv + argc)) {
    std::ofstream log(path + ".log");
    const auto compile = [&](const CompileInfo& info, const char* extension) {
      Code result;
      char* messages = nullptr;
      if (vkd3d_shader_compile(&info, &result, &messages) < 0) {
        log << (messages != nullptr ? messages : "failed");
      } else {
        std::ofstream(path + extension, std::ios::binary) << std::string_view(result.data, result.size);
      }
      return result;
    };
    std::stringstream file;
    file << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string text = file.str();
    const char* const other = path.ends_with(".vert.hlsl") ? "vs_5_0" : "cs_5_0";
    const HlslInfo hlsl{.profile = path.ends_with(".frag.hlsl") ? "ps_5_0" : other};
    const Code bytecode = compile({0, &hlsl, {text.data(), text.size()}, kFromHlsl, kToBytecode}, ".dxbc");
    const InterfaceInfo places{.bindings = allBindings.data(),
                               .bindingCount = static_cast<uint32_t>(allBindings.size())};
    if (bytecode.size != 0) compile({0, &places, bytecode, kFromBytecode, kToSpirv}, ".spv");
  }
}
