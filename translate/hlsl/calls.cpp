#include "translate/hlsl/calls.hpp"

#include <algorithm>

#include "translate/common/source_text.hpp"
#include "translate/common/tokens.hpp"

namespace renderscale::translate {
namespace {

/// EvaluateAttributeSnapped() counts its offset in sixteenths of a pixel, but SPIRV-Cross passes it in pixels.
std::string withSnappedOffsets(std::string text) {
  constexpr std::string_view kCall = "EvaluateAttributeSnapped(";
  for (size_t at = text.find(kCall); at != std::string::npos; at = text.find(kCall, at + 1)) {
    const Tokens call = tokensOf(std::string_view(text).substr(at, text.find('\n', at) - at));
    const auto comma = static_cast<size_t>(std::ranges::find(call, ",")->data() - text.data());
    text.insert(static_cast<size_t>(call.at(closingBracket(call, 1)).data() - text.data()), ") * 16.0f))");
    text.insert(comma + 2, "int2(floor((");
  }
  return text;
}

/// A query gives two levels, with and without the sampler's limits. SPIRV-Cross writes the first for both:
///   float _5_tmp = scene.CalculateLevelOfDetail(linear, uv);
///   float2 _5 = _5_tmp.xx;
std::string withUnclampedLevels(std::string text) {
  constexpr std::string_view kStart = "_tmp = ";
  constexpr std::string_view kMethod = ".CalculateLevelOfDetail(";
  for (size_t at = text.find(kMethod); at != std::string::npos; at = text.find(kMethod, at + 1)) {
    const size_t begin = text.rfind(kStart, at) + kStart.size();
    const size_t end = text.find(";\n", at);
    const std::string call = text.substr(begin, end - begin);
    const size_t pair = text.find("= ", end) + 2;
    text.replace(text.find(".xx", pair), 3,
                 ", " + replaceAll(call, kMethod, ".CalculateLevelOfDetailUnclamped(") + ')');
    text.insert(pair, "float2(");
  }
  return text;
}

}  // namespace

std::string withCorrectCalls(std::string text) { return withUnclampedLevels(withSnappedOffsets(std::move(text))); }

}  // namespace renderscale::translate
