#include "runtime/rules/format_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

namespace renderscale::rules {
namespace {

using Words = std::initializer_list<const char*>;

/// In the order of their numbers, from 1.
std::vector<std::string> allNames() {
  std::vector<std::string> names;
  const auto add = [&](Words layouts, Words kinds, const char* end = "") {
    for (const char* layout : layouts) {
      for (const char* kind : kinds) names.push_back(std::string(layout) + '_' + kind + end);
    }
  };
  const Words of8Bits{"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "SRGB"};
  const Words colors{"UNORM", "SRGB"};
  const Words values{"UNORM", "SNORM"};
  add({"R4G4"}, {"UNORM"}, "_PACK8");
  add({"R4G4B4A4", "B4G4R4A4", "R5G6B5", "B5G6R5", "R5G5B5A1", "B5G5R5A1", "A1R5G5B5"}, {"UNORM"}, "_PACK16");
  add({"R8", "R8G8", "R8G8B8", "B8G8R8", "R8G8B8A8", "B8G8R8A8"}, of8Bits);
  add({"A8B8G8R8"}, of8Bits, "_PACK32");
  add({"A2R10G10B10", "A2B10G10R10"}, {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT"}, "_PACK32");
  add({"R16", "R16G16", "R16G16B16", "R16G16B16A16"},
      {"UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "SFLOAT"});
  add({"R32", "R32G32", "R32G32B32", "R32G32B32A32", "R64", "R64G64", "R64G64B64", "R64G64B64A64"},
      {"UINT", "SINT", "SFLOAT"});
  add({"B10G11R11", "E5B9G9R9"}, {"UFLOAT"}, "_PACK32");
  names.insert(names.end(), {"D16_UNORM", "X8_D24_UNORM_PACK32", "D32_SFLOAT", "S8_UINT"});
  add({"D16_UNORM", "D24_UNORM", "D32_SFLOAT"}, {"S8_UINT"});
  add({"BC1_RGB", "BC1_RGBA", "BC2", "BC3"}, colors, "_BLOCK");
  add({"BC4", "BC5"}, values, "_BLOCK");
  add({"BC6H"}, {"UFLOAT", "SFLOAT"}, "_BLOCK");
  add({"BC7", "ETC2_R8G8B8", "ETC2_R8G8B8A1", "ETC2_R8G8B8A8"}, colors, "_BLOCK");
  add({"EAC_R11", "EAC_R11G11"}, values, "_BLOCK");
  add({"ASTC_4x4", "ASTC_5x4", "ASTC_5x5", "ASTC_6x5", "ASTC_6x6", "ASTC_8x5", "ASTC_8x6", "ASTC_8x8", "ASTC_10x5",
       "ASTC_10x6", "ASTC_10x8", "ASTC_10x10", "ASTC_12x10", "ASTC_12x12"},
      colors, "_BLOCK");
  return names;
}

}  // namespace

std::optional<uint32_t> formatNamed(std::string_view name) {
  constexpr std::string_view kPrefix = "VK_FORMAT_";
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  static const std::vector<std::string> names = allNames();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<uint32_t>(found - names.begin() + 1);
}

}  // namespace renderscale::rules
